"""A perceptron's forward pass and backpropagation, compiled.

`sizes` counts the units of each layer, inputs first, and `weights` is laid out as in `Network`. Hidden units are
logistic or tanh, and outputs are linear. A target that is NaN was not measured, and teaches nothing.
"""

import numpy as np

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.compiled import vector_kernel

BLOCK = 256  # rows whose activations fit in the processor's cache


@vector_kernel
def activate(value: float, logistic: bool) -> float:
    """The activation, to 15 decimals. Unlike the library's tanh, a loop over it uses vector instructions."""
    x = 0.5 * value if logistic else value
    x = -18.0 if x < -18.0 else 18.0 if x > 18.0 else x
    # A Padé fraction gives tanh(x / 8) as top / bottom, and the double-angle formula does the rest.
    x *= 0.125
    s = x * x
    top = x * (34459425.0 + s * (4729725.0 + s * (135135.0 + s * (990.0 + s))))
    bottom = 34459425.0 + s * (16216200.0 + s * (945945.0 + s * (13860.0 + s * 45.0)))
    for _ in range(3):
        top, bottom = 2.0 * top * bottom, top * top + bottom * bottom
    return 0.5 + 0.5 * top / bottom if logistic else top / bottom


@vector_kernel
def activation_derivative(activation: float, logistic: bool) -> float:
    return activation * (1.0 - activation) if logistic else 1.0 - activation * activation


@vector_kernel
def forward(weights: Floats, sizes: Ints, logistic: bool, inputs: Floats) -> list[Floats]:
    """The (rows, units) activations of every layer, inputs first."""
    layers = [inputs]
    at = 0
    for layer in range(1, len(sizes)):
        fan_in = sizes[layer - 1]
        fan_out = sizes[layer]
        sums = np.dot(layers[-1], weights[at : at + fan_in * fan_out].reshape(fan_in, fan_out))
        biases = weights[at + fan_in * fan_out :]
        for row in range(len(sums)):
            for unit in range(fan_out):
                sums[row, unit] += biases[unit]
        if layer < len(sizes) - 1:
            flat = sums.reshape(-1)
            for cell in range(len(flat)):
                flat[cell] = activate(flat[cell], logistic)
        layers.append(sums)
        at += (fan_in + 1) * fan_out
    return layers


@vector_kernel
def add_gradient(weights: Floats, sizes: Ints, logistic: bool, inputs: Floats, targets: Floats, total: Floats) -> float:
    """Return the sum of squared errors, and add the gradient of half of it to `total`."""
    squares = 0.0
    for first in range(0, len(inputs), BLOCK):
        layers = forward(weights, sizes, logistic, inputs[first : first + BLOCK])
        errors = layers[-1]
        wanted = targets[first : first + BLOCK]
        for row in range(len(errors)):
            for unit in range(sizes[-1]):
                errors[row, unit] = 0.0 if np.isnan(wanted[row, unit]) else errors[row, unit] - wanted[row, unit]
                squares += errors[row, unit] ** 2
        at = len(weights)
        for layer in range(len(sizes) - 1, 0, -1):
            fan_in = sizes[layer - 1]
            fan_out = sizes[layer]
            below = layers[layer - 1]
            at -= (fan_in + 1) * fan_out
            weight_gradients = np.dot(below.T, errors).reshape(-1)
            of_weights = total[at:]
            of_biases = total[at + fan_in * fan_out :]
            for cell in range(len(weight_gradients)):
                of_weights[cell] += weight_gradients[cell]
            for row in range(len(errors)):
                for unit in range(fan_out):
                    of_biases[unit] += errors[row, unit]
            if layer > 1:
                errors = np.dot(errors, weights[at : at + fan_in * fan_out].reshape(fan_in, fan_out).T)
                flat = errors.reshape(-1)
                activations = below.reshape(-1)
                for cell in range(len(flat)):
                    flat[cell] *= activation_derivative(activations[cell], logistic)
    return squares
