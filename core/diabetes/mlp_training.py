"""Training GPA's first layer, and handing it over as NumPy arrays so that serving needs no torch."""

from itertools import pairwise

import numpy as np
import torch
from torch import nn

from .gpa import MLP, Dense, Norm


def build_network(inputs: int, widths: tuple[int, ...], classes: int, dropout: float) -> nn.Sequential:
    network = nn.Sequential()
    for before, after in pairwise((inputs, *widths)):
        network += nn.Sequential(nn.Linear(before, after), nn.BatchNorm1d(after), nn.ReLU(), nn.Dropout(dropout))
    return network.append(nn.Linear(widths[-1], classes))


def train_network(
    network: nn.Sequential,
    inputs: np.ndarray,
    labels: np.ndarray,
    *,
    rate: float,
    decay: float,
    batch: int,
    epochs: int,
) -> None:
    """Adam with L2 decay; the rate falls to zero along a cosine. Every class counts the same, however rare."""
    samples, targets = torch.tensor(inputs, dtype=torch.float32), torch.tensor(labels, dtype=torch.long)
    classes = len(network[-1].get_parameter("bias"))
    loss = nn.CrossEntropyLoss(weight=1 / targets.bincount(minlength=classes).clamp(min=1))
    # Even batches: batch norm cannot train on a last batch of one.
    batches = max(1, len(samples) // batch)
    optimiser = torch.optim.Adam(network.parameters(), rate, weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, epochs * batches)
    torch.set_flush_denormal(True)  # decayed weights otherwise slow every product several times over
    try:
        for _ in range(epochs):
            for rows in torch.randperm(len(samples)).tensor_split(batches):
                optimiser.zero_grad()
                loss(network(samples[rows]), targets[rows]).backward()
                optimiser.step()
                schedule.step()
    finally:
        torch.set_flush_denormal(False)
    network.eval()


@torch.no_grad()
def to_numpy(network: nn.Sequential) -> MLP:
    dense, norms = [], []
    for layer in network:
        if isinstance(layer, nn.Linear):
            dense.append(Dense(layer.weight.T.numpy().copy(), layer.bias.numpy().copy()))
        elif isinstance(layer, nn.BatchNorm1d):
            mean, variance = layer.get_buffer("running_mean"), layer.get_buffer("running_var")
            scale = layer.weight / (variance + layer.eps).sqrt()
            norms.append(Norm(scale.numpy(), (layer.bias - mean * scale).numpy()))
    return MLP(tuple(dense), tuple(norms))
