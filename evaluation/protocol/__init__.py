"""How a question is put to a model, and how its reply is read. docs/models.md describes both."""

from evaluation.protocol.asking import Asking, Cancelled, CapReached, Limits
from evaluation.protocol.parsing import parse_reply
from evaluation.protocol.predictions import Outcome, Prediction, ask, followed_up, outcome_of, predict
from evaluation.protocol.questions import INSTRUCTION, NATIVE, Question, questions_for
from evaluation.protocol.sending import sees_images, send
from evaluation.protocol.variants import NO_IMAGE, NO_QUESTION, PLAIN, Control, option_order
