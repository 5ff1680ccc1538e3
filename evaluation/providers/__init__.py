"""Models behind one interface. torch and the vendors' SDKs are imported only when a model is opened."""

from evaluation.providers.base import LOW_LETTER_MASS, ImageReader, Method, Prompt, Provider, Reply
from evaluation.providers.failures import Failure, Fatal, QuotaSpent, RetryLater
from evaluation.providers.model_classes import ModelClass
from evaluation.providers.opening import open_provider
from evaluation.providers.specs import Options, Spec, parse_spec
