"""From a SPEC to a provider. Each is imported only when asked for, because torch and the SDKs load slowly."""

from collections.abc import Mapping
from typing import Any

from evaluation.providers.base import Provider
from evaluation.providers.failures import Fatal
from evaluation.providers.specs import DTYPES, Options, Spec, parse_spec


def open_provider(
    spec: str, options: Options | None = None, earlier: Mapping[str, Any] | None = None
) -> Provider:
    """Loads a local model, but sends nothing to a server. Raises `Fatal`.

    `earlier` is the `settings()` of a provider of the same run. This one then takes up what that one
    learnt, and the same weights.
    """
    parsed, options = parse_spec(spec), options or Options()
    if options.dtype and options.dtype not in DTYPES:
        raise Fatal(f"{options.dtype!r} is not one of {', '.join(DTYPES)}.")
    try:
        return _open(parsed, options, earlier or {})
    except ModuleNotFoundError as error:
        advice = ' Install NRITYAM with its "local" extra.' if parsed.local else ""
        raise Fatal(f"{parsed} needs a package that is not installed: {error}.{advice}") from None


def _open(spec: Spec, options: Options, earlier: Mapping[str, Any]) -> Provider:
    if spec.is_baseline:
        from evaluation.providers.baselines import BaselineProvider

        return BaselineProvider(spec, options)
    if spec.kind == "openai":
        from evaluation.providers.openai_chat import OpenAIChat

        return OpenAIChat(spec, options, earlier)
    if spec.kind == "anthropic":
        from evaluation.providers.anthropic_messages import AnthropicMessages

        return AnthropicMessages(spec, options, earlier)
    from evaluation.providers.local.loading import open_local

    return open_local(spec, options, earlier)
