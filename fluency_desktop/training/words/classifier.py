"""A small classifier, trained fold by fold so that every row also gets an answer as an unseen speaker's."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from fluency_desktop.analysis.acoustic.frames import Floats, Integers

FOLDS = 5
_BATCH = 512


class Classifier(nn.Module):
    """The mean of its members' logits."""

    centre: Tensor
    spread: Tensor

    def __init__(self, evidence: Tensor, members: Sequence[nn.Module]) -> None:
        super().__init__()
        self.register_buffer("centre", evidence.mean(0))
        # A floor, or a phone that is seldom heard would shout.
        self.register_buffer("spread", evidence.std(0).clamp(min=0.25))
        self.members = nn.ModuleList(members)

    def standardised(self, evidence: Tensor) -> Tensor:
        return (evidence - self.centre) / self.spread

    def forward(self, evidence: Tensor) -> Tensor:
        return torch.stack([member(self.standardised(evidence)) for member in self.members]).mean(0)


def train_classifier(
    evidence: Floats,
    truth: np.ndarray,
    weights: Floats,
    folds: Integers,
    *,
    width: int,
    steps: int,
    seed: int,
) -> tuple[Classifier, Floats]:
    """`truth` has a column a class, and is true for each that the row may be of.

    Returns the logits of each row too, from the member that did not learn from its fold.
    """
    torch.manual_seed(seed)
    inputs, possible, classes = torch.from_numpy(evidence), torch.from_numpy(truth), truth.shape[1]
    members = [
        nn.Sequential(
            nn.Linear(inputs.shape[1], width), nn.GELU(), nn.Dropout(0.2),
            nn.Linear(width, width // 2), nn.GELU(), nn.Linear(width // 2, classes),
        )
        for _ in range(FOLDS)
    ]  # fmt: skip
    classifier = Classifier(inputs, members)
    inputs, held_out = classifier.standardised(inputs), np.zeros((len(truth), classes), np.float32)
    for fold, member in enumerate(members):
        chances = torch.from_numpy(weights * (folds != fold))
        optimiser = torch.optim.AdamW(member.parameters(), weight_decay=0.2, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps)
        for batch in torch.multinomial(chances, steps * _BATCH, replacement=True).view(steps, -1):
            answers = member(inputs[batch]).log_softmax(1)
            loss = -answers.masked_fill(~possible[batch], -torch.inf).logsumexp(1).mean()
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            schedule.step()
        with torch.no_grad():
            held_out[folds == fold] = member.eval()(inputs[folds == fold]).numpy()
    return classifier.eval(), held_out
