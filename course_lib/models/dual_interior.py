"""The sure way to optimise a block of multipliers: Newton's method from inside their bounds.

`scale` is the largest entry of the Gram matrix, so a change of d in a multiplier moves a score by
at most d * scale.
"""

import numpy as np

from course_lib.models.dual_blocks import Block, balanced_step


def interior_point(
    alpha: np.ndarray,
    wanted: np.ndarray,
    block: Block,
    y: np.ndarray,
    C: np.ndarray,
    scale: float,
    tol: float,
) -> np.ndarray:
    """Mehrotra's predictor-corrector method: 10 to 30 solves, however the block is conditioned.

    Row 0 of `room` is the distance to the bound 0, and row 1 to the bound C. `price` holds those
    bounds' own Lagrange multipliers. Both stay positive while room * price is driven to zero,
    which is complementary slackness.
    """
    side = np.array([[1.0], [-1.0]])
    room = np.full((2, len(y)), C / 2)
    slope = y * (wanted - block.times((room[0] - alpha) * y))
    price = np.maximum(-side * slope, 0) + np.abs(slope).mean() + 1
    bias, ridge, weight = 0.0, 1e-14 * scale, np.maximum(scale, 1 / C)
    for _ in range(80):
        moved = (room[0] - alpha) * y
        residual = wanted - block.times(moved) - bias
        if np.minimum(room * weight, price).max() < tol:
            rounding = 1e-15 * scale * np.linalg.norm(moved)
            if np.abs(residual + y * (price[0] - price[1])).max() < tol + rounding:
                break
        stiffness = price / room
        try:
            solve = block.solver(stiffness[0] + stiffness[1] + ridge)
        except np.linalg.LinAlgError:
            ridge *= 100
            continue
        per_bias = solve(np.ones(len(y)))
        target = np.zeros_like(room)
        for predicting in (True, False):
            push = target / room
            error = residual + y * (push[0] - push[1])
            step, d_bias = balanced_step(solve, per_bias, error, -moved.sum())
            d_room = side * (y * step)
            d_price = push - price - stiffness * d_room
            length = 0.995 / max(0.995, -(d_room / room).min(), -(d_price / price).min())
            if predicting:
                gap = np.vdot(room, price)
                predicted = np.vdot(room + length * d_room, price + length * d_price)
                target = (predicted / gap) ** 3 * gap / room.size - d_room * d_price
        room += length * d_room
        price += length * d_price
        bias += length * d_bias
    at_zero, at_cap = (room * weight < price) & (room <= room[::-1])
    return np.where(at_zero, 0.0, np.where(at_cap, C, room[0].clip(0, C)))
