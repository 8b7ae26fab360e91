"""The one exception for mistakes that a user can mend."""


class AmrlitError(ValueError):
    """Bad input or a missing resource. The message names the place, the cause and the remedy."""
