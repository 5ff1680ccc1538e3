"""How a question is put to a model, and how its reply is read. docs/models.md describes both."""

from evaluation.protocol.asking import Asking, Cancelled, CapReached, Limits
from evaluation.protocol.predictions import Outcome, Prediction, ask, followed_up, outcome_of, predict
from evaluation.protocol.questions import NATIVE, Prompting, Question, questions_for
from evaluation.protocol.sending import sees_images, send
from evaluation.protocol.variants import NO_IMAGE, NO_QUESTION, PLAIN, Control, option_order
from exports.formats.reply_reader import parse_reply
