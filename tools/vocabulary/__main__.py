import sys
from pathlib import Path

from inspectors.share.redaction.vocabulary import TABLES
from tools.vocabulary.own import own_tables
from tools.vocabulary.wheels import collect, download, public_tables

tables = own_tables()
if sys.argv[1:]:
    tables |= public_tables(collect(download(Path(sys.argv[1]))))
for name, words in tables.items():
    (TABLES / f"{name}.txt").write_text("".join(f"{word}\n" for word in sorted(words)), encoding="utf-8")
    print(f"{name}: {len(words):,}")
