"""lsp"""

import click

from .arguments import root_flag


@click.command()
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False, help="Some editors always add this.")
@root_flag
def lsp(root: str | None) -> int:
    """Be a code editor's language server, on standard input and output."""
    from rulewright.frontends.lsp.server import make_server

    server = make_server(root)
    server.start_io()
    return int(not server.was_shut_down)  # as the protocol asks
