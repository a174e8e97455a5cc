"""A recurrent attention model (Mnih et al., 2014) that sees its images only through croplet's retinas.

It learns to tell whether a bar, somewhere on a noisy canvas, lies flat or stands upright.

    python examples/attention_glimpses.py [STEPS]
"""

import sys

import torch
from torch import nn

import croplet

CANVAS, SIDE, SCALES, LOOKS, HIDDEN = 60, 8, 3, 4, 128


def take_retinas(images: torch.Tensor, locations: torch.Tensor) -> torch.Tensor:
    """Gives [batch, SCALES, channels, SIDE, SIDE]. A location is a (y, x) from -1 to 1 across the image."""
    retinas = croplet.extract_glimpse(images, (SIDE, SIDE), locations, noise="zero", layout="NCHW", scales=SCALES)
    return torch.from_numpy(retinas)


class AttentionModel(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.see = nn.Sequential(nn.Linear(SCALES * SIDE * SIDE + 2, HIDDEN), nn.ReLU())
        self.remember = nn.GRUCell(HIDDEN, HIDDEN)
        self.aim = nn.Sequential(nn.Linear(HIDDEN, 2), nn.Tanh())
        self.classify = nn.Linear(HIDDEN, 2)

    def forward(self, images: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Returns the classes' logits, and the log probability of the locations that it chose."""
        state, log_probability = torch.zeros(len(images), HIDDEN), torch.zeros(len(images))
        for _ in range(LOOKS):
            choices = torch.distributions.Normal(self.aim(state.detach()), 0.2)
            locations = choices.sample()  # a sample has no gradient, and nor has a glimpse
            log_probability = log_probability + choices.log_prob(locations).sum(1)
            seen = torch.cat([take_retinas(images, locations).flatten(1), locations], 1)
            state = self.remember(self.see(seen), state)
        return self.classify(state), log_probability


def make_batch(count: int) -> tuple[torch.Tensor, torch.Tensor]:
    images, upright = 0.1 * torch.randn(count, 1, CANVAS, CANVAS), torch.randint(2, (count,))
    for image, stands, (y, x) in zip(images, upright, torch.randint(16, 44, (count, 2)).tolist(), strict=True):
        down, across = (12, 2) if stands else (2, 12)
        image[:, y - down : y + down, x - across : x + across] += 1
    return images, upright


def main() -> None:
    torch.manual_seed(0)
    model = AttentionModel()
    optimizer = torch.optim.Adam(model.parameters(), 3e-3)
    for _ in range(int(sys.argv[1]) if len(sys.argv) > 1 else 150):
        images, labels = make_batch(64)
        logits, log_probability = model(images)
        # REINFORCE makes the locations that led to a right answer more likely.
        reward = (logits.argmax(1) == labels).float()
        loss = nn.functional.cross_entropy(logits, labels) - 0.1 * ((reward - reward.mean()) * log_probability).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    images, labels = make_batch(500)
    print(f"accuracy {(model(images)[0].argmax(1) == labels).float().mean():.2f}")


if __name__ == "__main__":
    main()
