"""The command line: thin calls into the code that the pages use."""

import click

from segkit.cli.compare import compare
from segkit.cli.segment import segment
from segkit.core.errors import SegkitError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except SegkitError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            raise click.ClickException(f"{error.filename or 'segkit'}: {error.strerror}.") from None


@click.group(cls=_Commands, invoke_without_command=True)
@click.option("--port", type=click.IntRange(1, 65535), help="The port to serve the app on.")
@click.option("--no-browser", is_flag=True, help="Do not open the app in a browser.")
@click.option(
    "--public-host",
    multiple=True,
    metavar="NAME",
    help="Serve a team through a proxy at this host name. Projects are then reached by their links alone.",
)
@click.version_option()
@click.pass_context
def main(context: click.Context, port: int | None, no_browser: bool, public_host: tuple[str, ...]) -> None:
    """Find the morphemes of a language. With no command, start the app."""
    if context.invoked_subcommand is None:
        from segkit.ui.launcher import launch

        launch(port, not no_browser, public_host)


main.add_command(segment)
main.add_command(compare)
