"""lsp and mcp"""

from importlib.util import find_spec

import click

from rulewright.language.problems import Error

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


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@root_flag
def mcp(paths: tuple[str, ...], root: str | None) -> None:
    """Give an AI assistant tools for the bundled rulesets and any in PATH, on standard input and output."""
    if not find_spec("mcp"):
        raise Error('this needs one more package; install Rulewright again with its extra, as "rulewright[mcp]"')
    import asyncio

    from rulewright.frontends.mcp.server import serve

    asyncio.run(serve(paths, root))
