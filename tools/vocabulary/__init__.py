"""Writes the tables of public words that exports may keep, in inspectors/share/redaction/tables/.

    python -m tools.vocabulary           the words of Servescope's own messages and readers
    python -m tools.vocabulary FOLDER    also those of the runtimes; their wheels (2 GB) are downloaded into FOLDER

A table holds single words in alphabetical order, and no sentence of any source.
"""
