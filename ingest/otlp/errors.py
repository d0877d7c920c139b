class BadBody(ValueError):
    """The bytes are no OTLP export request. The message names the cause, and can go back to the sender."""
