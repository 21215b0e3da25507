"""Finds the tokens, keys and passwords that are beyond doubt. Pages, the terminal and exports all hide these."""

import re
from collections.abc import Iterator
from functools import cache

QUOTE = r"""(?:\\{0,3}["'])?"""
"""Perhaps escaped, as in JSON inside a string."""
AFTER_FLAG = rf"{QUOTE}(?:,\s{{0,80}}+|[ \\]{{0,4}}\n[ \t]{{0,80}}+(?:- +)?|[ =]{{1,9}}+){QUOTE}(?!-)"
"""Between a flag and its value: in a shell, in a list of JSON or YAML, or in `kubectl describe`."""
VALUE = r"""(?:"(?P<v1>[^"\n]+)"|'(?P<v2>[^'\n]+)'|(?P<v3>[^\s"'\\,;&)}\]\[{|>][^\s"'\\,;&)}\]]*+))"""
VARIABLE = (
    r"(?!BOS_|EOS_|PAD_|UNK_)(?:[A-Z\d]++_){0,6}?(?:TOKEN|(?:API|ACCESS)?KEYS?|SECRET|(?:PG|SSH)?PASS(?:W(?:OR)?D|"
    r"PHRASE)?|AUTH|CREDENTIALS?|CREDS|COOKIE|DSN|SALT|SIGNATURE|CONNECTION_STRING|WEBHOOK|HEADERS?|JWT|BEARER|PAT|AK|"
    r"SK|(?<=_)(?:PWD?|SAS))(?:_(?:ID|BASE|URL|VALUE|B64|\d++))?"
)
HEADER = (
    r"(?i:(?:proxy-)?authorization|(?:set-)?cookie|x-[\w-]{0,30}(?:token|key|auth|secret)|triton-grpc-protocol-[\w-]++"
    r"|(?:[a-z]++-){0,3}?(?:api|subscription|access|auth|private|client)-(?:token|key|secret))"
)

# "token" alone is mostly a unit here (max_tokens, eos_token), so it counts only in these spellings.
_NAME = (
    r"(?:api[-_]?key|admin[-_]key|secret(?:[-_]?(?:access)?[-_]?key)?|passw(?:or)?d|credentials?"
    r"|(?:hf|hub|auth|access|api|ngc|bearer|session|github|gitlab)[-_]?token)"
)
_LABELLED = rf"""(?ix)
      (?:
          --[\w-]{{0,40}}?{_NAME}[ =]+(?!id=) | --token[ =]+ | [?&](?:token|key|sig)=
        | {_NAME}"\s*(?:…\s*|value\s*:?\s*\{{\s*)string_value\s*:\s*
        | {_NAME}\\?["']?\s?[=:]\s?\[?\\?
        | \b(?-i:(?![BE]OS_|PAD_)(?:[A-Z]+_)?TOKEN)= | \bBearer[ ] | \bAuthorization:[ ]Basic[ ]
      ) (?!None\b|null\b|\$|["']?masked-) (?P<v>"[^"\n]+"|'[^'\n]+'|(?!\[["'])[^\s"',;&)}}\]]+)
    | (?-i:\b(?:hf_[A-Za-z0-9]{{20,}} | nvapi-[\w-]{{16,}} | sk-[\w-]{{16,}}
            | gh[pousr]_\w{{20,}} | AKIA[A-Z0-9]{{16}}))
    """
_IN_LABELLED = ["key", "secret", "passw", "credential", "token", "sig=", "bearer", "basic", "hf_", "nvapi-", "sk-"]
_IN_LABELLED += ["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "akia"]
_IN_VARIABLE = "TOKEN|KEY|SECRET|PASS|AUTH|CRED|COOKIE|DSN|SALT|SIGNATURE|_STRING|WEBHOOK|HEADER|JWT|BEARER"
_IN_VARIABLE += "|PAT|AK|SK|_PW|_SAS"
_BARE = r"""(?P<v>[^\s"'\\,\]]++)"""
_THEN = rf"{QUOTE}(?:\]?[ ]?[=:][ ]*+|,\s*+{QUOTE}value{QUOTE}:[ ]*+|\s++value:[ ]*+)\\{{0,3}}"
WORD = (
    r"(?:api|private|access|account|shared|license|master|auth|encryption|signing|wandb|openai|ngc|hf)[-_]?key"
    r"(?:[-_]?id)?|(?:hf|hub|auth|access|refresh|id)[-_]?token|(?:db|redis|smtp|admin|proxy|user)[-_]?(?:pass|pwd?)"
    r"|(?:\w{1,30}_)?(?:password|passphrase|secret)|client-key-data"
)
"""A secret's name in any capitals, as a config or a program has it."""
_FLAG = (
    r"--(?:[a-z]++[-_]){0,3}?(?:api[-_]?k[eysk]{1,3}|secret(?:[-_]key)?|pass(?:word|phrase)|requirepass|auth[-_]?key"
    r"|(?:access|account|license)[-_]key|(?:hf|hub|auth|access|api|sas)[-_]?token)"
)
_IN_FLAG = "api-k|api_k|apik|secret|pass|auth|access|account|license|-token|_token"
_PREFIXES = (
    "AIza|xoxa-|xoxb-|xoxp-|xoxr-|xoxs-|glpat-|github_pat_|ya29.|dckr_pat_|gsk_|xai-|wandb_v1_|lsv2_|tskey-|pypi-Ag"
    "|rpa_|hvs.|sk_live_|bce-v3/"
)
_SIGNED = r"X-(?:Amz|Goog)-(?:Signature|Credential|Security-Token)|Signature|AWSAccessKeyId"
_SAME_COMMAND = r"[^\n|;&]{0,200}?"
_TAKES_A_SECRET = (
    rf"\b(?:docker|podman|registry|oc|az) login\b{_SAME_COMMAND} -p |\bsshpass -p ?|\bredis-cli\b{_SAME_COMMAND} -a "
    rf"|\bcurl\b{_SAME_COMMAND} (?:-u|--user|--proxy-user) |\b(?:wandb|swanlab) login (?:--\w++ )?(?!-)"
    r"|\b(?:add-|ngrok )authtoken |\bconfigure set \S{0,40}(?:key|key_id|token) "
    r"|\bmachine \S++\s++login \S++\s++password "
    r"|\bhtpasswd -\w{0,3}b\w{0,3} \S++ \S++ "
)
_RESTRICTS = rf"--(?:grpc|http)[-_]restricted[-_]\w++{AFTER_FLAG}"
"""Triton's flags that take `APIS:HEADER=VALUE`."""
_WEBHOOKS = r"hooks\.slack\.com/\w++/|/api/webhooks/|/bot/v2/hook/|/webhookb2/|api\.telegram\.org/bot"
_A_HOST_FOLLOWS = r"(?=@[\w-]++(?:\.[\w.-]++|:\d++)(?![^/\s]*@))"

# First the words of which a text must have one: in capitals as they stand, and otherwise in any case.
_SHAPES = (
    ("://", r"""://[^/\s:@]{0,200}:(?P<v>[^/\s]{1,400})(?=@)"""),
    ("@", rf"""://[^/\s:@]{{0,200}}:(?!\d++[/,]|//)(?P<v>[^\s"']{{1,400}}?){_A_HOST_FOLLOWS}"""),
    ("@", r"://(?P<v>[^/\s:@\"']{16,200}+)@"),
    ("PRIVATE KEY", r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?P<v>(?:[^-]{1,100}+|-(?!----)){1,200}+)"),
    ("eyj", r"(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*"),
    (_PREFIXES.lower(), rf"\b(?:{_PREFIXES.replace('.', '[.]')})[\w-]{{10,}}+(?:/\w{{20,}})?"),
    ("ASIA|LTAI", r"\b(?:ASIA[A-Z\d]{16}|LTAI[A-Za-z\d]{12,})"),
    ("$apr1$|$2a$|$2b$|$2y$|$5$|$6$", r"\$(?:apr1|2[aby]|[56])\$\$?(?P<v>[\w./][\w./$]{12,})"),  # a password's hash
    (_IN_VARIABLE, rf"(?<![\w$\x7b-])(?=[A-Z]){VARIABLE}{_THEN}{VALUE}"),
    ("ENV |ARG ", rf"(?m)^[ \t]*+(?:ENV|ARG) {VARIABLE} +{VALUE}"),
    ("setx |setenv |set -", rf"\b(?:setx|setenv|set -[gxU]++) {VARIABLE} +{VALUE}"),
    (
        "key|_token|-token|pass|pw|secret",
        rf"(?i)(?<![\w/-])(?:{WORD}){QUOTE}(?: {{0,40}}+=| ?:)[ ]*+\\{{0,3}}{VALUE}",
    ),
    (":-|:=", rf"""\$\x7b{VARIABLE}:[-=]["']?(?P<v>[^\s"'\x7d]++)"""),
    ("getenv|environ.", rf"""(?:getenv|environ\.(?:get|setdefault))\(["']{VARIABLE}["'], ?["'](?P<v>[^"'\n]++)"""),
    ("login(", r"""\blogin\(["'](?P<v>[^"'\s]++)"""),
    (_IN_FLAG, rf"{_FLAG}{AFTER_FLAG}(?!id=){_BARE}"),
    ("--from-literal", rf"\bsecret generic [^\n]{{0,200}}?--from-literal[ =][\w.-]++={VALUE}"),
    ("login|sshpass|redis-cli|curl|authtoken|configure set|htpasswd", rf"(?:{_TAKES_A_SECRET}){VALUE}"),
    (
        "-stdin|chpasswd|token",
        rf"\b(?:echo(?: -n)?|printf(?: \S?%s\S?)?) {VALUE} ?"
        rf"(?:\|{_SAME_COMMAND}(?:--password-stdin|chpasswd|--with-token)|> ?\S{{0,200}}[/_.]token(?![\w.]))",
    ),
    (
        "mc alias|mc config",
        r"\bmc (?:alias set|config host add) \S++ \S++ (?P<v1>[^\s$]\S*+ \S++)"
        r"|\bmc alias set \S++ \S++ \S++ (?P<v2>\S++)",
    ),
    (
        "-restricted|_restricted",
        rf"""{_RESTRICTS}(?:(?<=["'])[^\s="']*+=(?P<v1>[^"'\n]++)|[^\s="']*+=["']?(?P<v2>[^\s"']++))""",
    ),
    ("hook|telegram", rf"(?:{_WEBHOOKS})(?P<v>[\w/@:-]++)"),
    (
        "authorization|cookie|x-|grpc-protocol-|-token|-key|-secret",
        rf"""(?<![\w/.-]){HEADER}(?:["']?: ["']?|["'], ?b?["'](?=[^"'\n]++["']\))|["']?\s++value: ["']?)"""
        r"""(?i:(?:bearer|basic|token|apikey) )?+(?P<v>[^\n"'\\]+)""",
    ),
    ("x-amz|x-goog|signature=|awsaccess", rf"""(?i)[?&](?:{_SIGNED})=(?P<v>[^\s&"']+)"""),
)
_NEEDS = [(needs.split("|"), pattern) for needs, pattern in _SHAPES]
_HINTS = {*_IN_LABELLED, *(word for words, _ in _NEEDS for word in words)}
_CAPITAL_HINTS = set(filter(str.isupper, _HINTS))
_OTHER_HINTS = _HINTS - _CAPITAL_HINTS
_LIST_ITEM = r"""(?:, ?|,?[ \r]*+\n *+(?:- ++)?)["']?\w[\w.+/=-]*+["']?(?=[,\]]|[ \r]*+(?:\n|\Z))"""
_SEVERAL_KEYS = (
    r"""--api[-_]keys? \S++(?P<v1>(?: ["']?(?=[\w.-]{0,99}\d)\w[\w.-]{5,}+["']?(?!\S)){1,20})"""
    rf"""|--api[-_]keys?["']?(?P<v3>(?:{_LIST_ITEM}){{2,20}})"""
    r"""|api[-_]?keys?\\?["']?[=:] ?\[(?P<v2>[^\]\n]{1,2000}+)\]"""
)
_GIVEN_AS_A_SECRET = rf"""(?:{_FLAG}{AFTER_FLAG}|(?<![\w-])(?=[A-Z]){VARIABLE}=["']?|Bearer )\$[{{(]?(\w++)"""
_ASSIGNMENT = rf"(?<![\w$-])(?P<name>\w++)(?:=|: ){VALUE}"
_NO_SECRET = (
    r"(?i:true|false|none|null|empty|is|and|or|to|[01]|(?:hf_|api_|auth_|access_)?(?:token|key))|\W*"
    r"|(?:<|/etc/|/run/|\$|\*\*\*|masked-)[\s\S]*"
    r"|str|int|bool|Optional(?:\[\w*\]?)?|os\.(?:environ|getenv)\b.*|(?:self|cls|args|server_args)\.[a-z_.]+"
)

_compiled = cache(re.compile)


def value_of(found: re.Match[str]) -> tuple[int, int]:
    """The first group whose name begins with v, or else all of the match."""
    return found.span(next((name for name, text in found.groupdict().items() if name[0] == "v" and text), 0))


def may_be_secret(text: str, start: int, end: int) -> bool:
    """Not a variable's name, a file's path, a mask, or the code that stands there in a traceback."""
    is_default = text.startswith((":-", ":?", ":="), max(start - 1, 0))
    return not (is_default or _compiled(_NO_SECRET).fullmatch(text, start, end))


def _variables_holding_secrets(text: str) -> list[tuple[int, int]]:
    """A variable of any name holds a secret if it is given to a flag or a variable that takes one."""
    names = set(_compiled(_GIVEN_AS_A_SECRET).findall(text))
    assignments = _compiled(_ASSIGNMENT).finditer(text) if names else ()
    return [value_of(found) for found in assignments if found["name"] in names]


def secret_spans(text: str) -> Iterator[tuple[int, int]]:
    """They may overlap. A value that follows a well-known label comes with its quotes."""
    lower = text.lower()
    if not (hints := {*filter(text.__contains__, _CAPITAL_HINTS), *filter(lower.__contains__, _OTHER_HINTS)}):
        return
    if not hints.isdisjoint(_IN_LABELLED):
        yield from map(value_of, _compiled(_LABELLED).finditer(text))
    patterns = (pattern for words, pattern in _NEEDS if not hints.isdisjoint(words))
    shaped = [value_of(found) for pattern in patterns for found in _compiled(pattern).finditer(text)]
    if "key" in hints:
        for keys in _compiled(_SEVERAL_KEYS).finditer(text):
            shaped += [key.span() for key in _compiled(r"""(?!- )[^\s"'\\,]+""").finditer(text, *value_of(keys))]
    if "$" in text:
        shaped += _variables_holding_secrets(text)
    yield from (span for span in shaped if may_be_secret(text, *span))
