from pathlib import Path

from guiltby.cli.options import Force, Out, with_resources
from guiltby.cli.summary import print_summary


@with_resources
def command(out: Out = Path("guiltby-demo"), force: Force = False) -> None:
    """Predict for the bundled example. It is a subset of the human proteome."""
    from guiltby.workflows.demo import demo

    print_summary(demo(out, force=force), out)
