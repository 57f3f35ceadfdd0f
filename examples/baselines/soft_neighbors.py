"""An example of a method in PyTorch. smilebench seeds PyTorch before each fit, so nothing here needs a seed."""

import copy
import math
from typing import Self

import numpy as np
import torch
from sklearn.base import BaseEstimator, TransformerMixin


class SoftNeighbors(TransformerMixin, BaseEstimator):
    """A small network, trained by the soft nearest neighbour loss to put each row near others of its class."""

    def __init__(
        self,
        learning_rate: float = 0.01,
        width: int = 32,
        batch_size: int = 64,
        max_epochs: int = 50,
        patience: int = 5,
    ) -> None:
        self.learning_rate = learning_rate
        self.width = width
        self.batch_size = batch_size
        self.max_epochs = max_epochs
        self.patience = patience

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        rows = torch.tensor(X, dtype=torch.float32)
        labels = torch.tensor(np.unique(y, return_inverse=True)[1])
        # A fifth of the training rows only tell when to stop. No test row ever comes here.
        order = torch.randperm(len(X))
        held_out, training = order[: len(X) // 5], order[len(X) // 5 :]

        network = torch.nn.Sequential(
            torch.nn.Linear(X.shape[1], self.width), torch.nn.ReLU(), torch.nn.Linear(self.width, self.width)
        )
        optimizer = torch.optim.Adam(network.parameters(), self.learning_rate)
        best_loss, self.best_epoch_, self.network_ = math.inf, 0, copy.deepcopy(network)
        for epoch in range(1, self.max_epochs + 1):
            for batch in training[torch.randperm(len(training))].split(self.batch_size):
                optimizer.zero_grad()
                soft_neighbor_loss(network(rows[batch]), labels[batch]).backward()
                optimizer.step()
            with torch.no_grad():
                loss = soft_neighbor_loss(network(rows[held_out]), labels[held_out]).item()
            if loss < best_loss:
                best_loss, self.best_epoch_, self.network_ = loss, epoch, copy.deepcopy(network)
            elif epoch - self.best_epoch_ >= self.patience:
                break
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        with torch.no_grad():
            return self.network_(torch.tensor(X, dtype=torch.float32)).numpy()


def soft_neighbor_loss(mapped: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    """The mean of −log p, where p is a row's chance to pick one of its class if it picks by exp(−distance²)."""
    closeness = -torch.cdist(mapped, mapped).square()
    is_itself = torch.eye(len(labels), dtype=torch.bool)
    chances = closeness.masked_fill(is_itself, -1e9).softmax(dim=1)  # finite, for a batch of one row
    of_its_class = (chances * (labels[:, None] == labels)).sum(dim=1)
    return -of_its_class.clamp(min=1e-12).log().mean()
