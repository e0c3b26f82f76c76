import json

from guiltby.cli.console import showing_progress
from guiltby.cli.options import AsJson, with_inputs
from guiltby.core.errors import GuiltbyError
from guiltby.core.inputs import Inputs


@with_inputs
def command(inputs: Inputs, as_json: AsJson = False) -> None:
    """Show what was read, matched and dropped. Also list the methods that can run."""
    from guiltby.workflows.inspect import inspect

    with showing_progress():
        inspection = inspect(inputs)
    print(json.dumps(inspection.to_dict(), indent=2) if as_json else inspection)
    if inspection.problems:
        raise GuiltbyError("\nerror: ".join(inspection.problems))
