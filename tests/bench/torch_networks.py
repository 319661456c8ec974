"""The three networks in PyTorch: the outputs and gradients to match, and the rates to beat."""

import ctypes
import time
from collections.abc import Callable

import torch
from torch import Tensor, nn


class SDan(nn.Module):
    def __init__(self, channels: int = 7, length: int = 500, horizon: int = 50) -> None:
        super().__init__()
        self.mix = nn.Linear(channels, channels, bias=False)
        self.lstm = nn.LSTM(1, 128, batch_first=True)
        self.qkv = nn.Linear(128, 3 * 64)
        self.out = nn.Linear(length, horizon)

    def forward(self, x: Tensor) -> Tensor:
        energy = self.mix(x)
        states, _ = self.lstm((energy.softmax(-1) * energy).sum(-1, keepdim=True))
        q, k, v = self.qkv(states).unsqueeze(1).chunk(3, -1)
        attended = nn.functional.scaled_dot_product_attention(q, k, v).squeeze(1).mean(-1)
        y: Tensor = self.out(attended)
        return y


class Lstm(nn.Module):
    def __init__(self, channels: int = 7, horizon: int = 50) -> None:
        super().__init__()
        self.lstm = nn.LSTM(channels, 128, batch_first=True)
        self.out = nn.Linear(128, horizon)

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = self.out(self.lstm(x)[0][:, -1])
        return y


def mlp() -> nn.Module:
    layers = [m for size in (13, 70, 70, 70) for m in (nn.Linear(size, 70), nn.ReLU())]
    return nn.Sequential(*layers, nn.Linear(70, 1))


# The constructor, the batches for training and for prediction, an input's shape, and the outputs.
MODELS: dict[str, tuple[Callable[[], nn.Module], int, int, tuple[int, ...], int]] = {
    "mlp": (mlp, 256, 4096, (13,), 1),
    "lstm": (Lstm, 128, 128, (500, 7), 50),
    "sdan": (SDan, 128, 128, (500, 7), 50),
}


def rate(step: Callable[[], object], batch: int) -> float:
    step()
    start, steps = time.perf_counter(), 0
    while time.perf_counter() - start < 3:
        step()
        steps += 1
    return steps * batch / (time.perf_counter() - start)


def rates(name: str, threads: int) -> tuple[float, float]:
    """Examples a second, in training and in prediction, on data already in memory."""
    # Without these, glibc returns big buffers at every step, which costs PyTorch up to threefold.
    trim_threshold, mmap_max = -1, -4
    ctypes.CDLL(None).mallopt(trim_threshold, -1)
    ctypes.CDLL(None).mallopt(mmap_max, 0)
    torch.set_flush_denormal(True)
    torch.set_num_threads(threads)
    make, batch, unseen_batch, shape, outputs = MODELS[name]
    model = make()
    adam = torch.optim.Adam(model.parameters(), 1e-4, fused=True)
    x, y = torch.randn(batch, *shape), torch.randn(batch, outputs)
    unseen = torch.randn(unseen_batch, *shape)

    def train() -> None:
        adam.zero_grad()
        torch.autograd.backward(nn.functional.mse_loss(model(x), y))
        adam.step()

    training = rate(train, batch)
    with torch.inference_mode():
        return training, rate(lambda: model(unseen), unseen_batch)
