"""Writes the table of ModelConfig's fields from tritonclient's schema: `python -m tools.triton_fields`."""

import json

from tritonclient.grpc.model_config_pb2 import ModelConfig

from inspectors.runtimes.triton.schema import TABLE


def _type_name(field):
    if nested := field.message_type or field.enum_type:
        return nested.full_name.removeprefix("inference.")
    return {
        field.CPPTYPE_STRING: "string",
        field.CPPTYPE_BOOL: "bool",
        field.CPPTYPE_FLOAT: "float",
        field.CPPTYPE_DOUBLE: "float",
        field.CPPTYPE_UINT32: "unsigned",
        field.CPPTYPE_UINT64: "unsigned",
    }.get(field.cpp_type, "integer")


def _count(field):
    if field.is_repeated:
        return "many"
    return "once" if field.has_presence else "plain"


def render():
    """A message lists each field as `type count oneof`, and an enum its values."""
    table, pending = {}, [ModelConfig.DESCRIPTOR]
    while pending:
        message = pending.pop()
        fields = table[message.full_name.removeprefix("inference.")] = {}
        for field in message.fields:
            oneof = f" {field.containing_oneof.name}" if field.containing_oneof else ""
            fields[field.name] = f"{_type_name(field)} {_count(field)}{oneof}"
            if field.enum_type:
                table[_type_name(field)] = [value.name for value in field.enum_type.values]
            elif field.message_type and _type_name(field) not in table:
                pending.append(field.message_type)
    return "{\n" + ",\n".join(f"{json.dumps(name)}: {json.dumps(table[name])}" for name in sorted(table)) + "\n}\n"


if __name__ == "__main__":
    TABLE.write_text(render())
