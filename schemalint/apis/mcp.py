"""The Model Context Protocol. Its tools take the spelling of whichever API they are sent to."""

from schemalint.apis.base import Api


class Mcp(Api):
    name = "mcp"
    schema_field = telltale = "inputSchema"
    result_field = "outputSchema"
    needs_schema = True
    takes_strict = False
    is_sendable = False
