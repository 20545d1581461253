"""The one failure that is shown without a traceback."""


class BenchError(Exception):
    """Its message names the cause and the next step."""
