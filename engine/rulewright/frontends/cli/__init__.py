"""The command line. Each command's module is imported only when it is used."""

import sys
from importlib import import_module

import click

from rulewright.language.problems import Error, Refused, nearest
from rulewright.version import VERSION

from .terminal import complain, print_json

_COMMANDS = {
    "list": ("browsing", "list_command"),
    "show": ("browsing", "show"),
    "run": ("playing", "run"),
    "roll": ("playing", "roll"),
    "odds": ("odds", "odds"),
    "compare": ("odds", "compare"),
    "fight": ("fight", "fight"),
    "encounter": ("encounter", "encounter"),
    "new": ("starting", "new"),
    "check": ("checking", "check"),
    "test": ("checking", "test"),
    "schema": ("browsing", "schema"),
    "import": ("exchange", "import_command"),
    "export": ("exchange", "export"),
    "serve": ("serving", "serve"),
    "lsp": ("editing", "lsp"),
    "mcp": ("editing", "mcp"),
}
_WRONG_CALL = ("bad-input", "not-found", "bad-encounter")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in _COMMANDS:
            close = nearest(cmd_name, _COMMANDS)
            ctx.fail(f'there is no command "{cmd_name}"' + (f'; did you mean "{close}"?' if close else ""))
        module, name = _COMMANDS[cmd_name]
        command: click.Command = getattr(import_module(f".{module}", __name__), name)
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="rulewright")
def rulewright() -> None:
    """Play, explain, check, test and analyse tabletop rules written as YAML.

    A RULESET is a bundled id (see "list") or a file. Exit codes: 0 done; 1 problems found, examples failed or
    the run refused; 2 a wrong call or input; 3 paused.
    """


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="replace", encoding=None if stream.isatty() else "utf-8")
    wants_json = "--json" in arguments or "--format json" in " ".join(arguments).replace("=", " ")
    try:
        return int(rulewright.main(arguments, "rulewright", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        failed = Error(error.format_message() + (f' (see "{context.command_path} --help")' if context else ""))
    except click.Abort:
        complain("stopped; nothing was changed")
        return 130
    except OSError as error:
        failed = Error(f"{error.filename or 'a file'}: {error.strerror}")
    except Error as error:
        failed = error
    if wants_json:
        print_json(failed.to_json())
    elif isinstance(failed, Refused):
        complain(f"refused: {failed}")
    else:
        complain(str(failed) if failed.problems else f"error: {failed}")
    return 2 if failed.code in _WRONG_CALL else 1
