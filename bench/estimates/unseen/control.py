"""Control."""

import numpy as np
from alkaid_build import quantize
from common import saturate, weights


def tunable_pi(error: np.ndarray, total: np.ndarray, kp: np.ndarray, ki: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    drive = (kp * error + total) >> 4
    limited = saturate(drive, 10)
    return limited, np.where(drive == limited, saturate(total + (ki * error >> 4), 16), total)


def slew_limiter(target: np.ndarray, now: np.ndarray) -> np.ndarray:
    step = np.clip(target - now, -40, 25)
    return now + step


def state_feedback(x: np.ndarray) -> np.ndarray:
    gains = weights(31, 8, 2, len(x))
    return saturate(-(gains @ x) >> 7, 10)


def state_observer(x: np.ndarray, u: np.ndarray, y: np.ndarray) -> np.ndarray:
    drift = weights(32, 5, len(x), len(x)) @ x + weights(33, 6, len(x)) * u
    return saturate(x + ((drift + weights(34, 6, len(x)) * (y - x[0])) >> 6), 10)


def quadrature_counter(old: np.ndarray, new: np.ndarray, count: np.ndarray) -> np.ndarray:
    steps = np.array([0, 1, -1, 0, -1, 0, 0, 1, 1, 0, 0, -1, 0, -1, 1, 0])
    return (count + steps[old * 4 + new]) & 0xFFFF


def thermistor_celsius(adc: np.ndarray) -> np.ndarray:
    ratio = (adc + 1) / (1025 - adc)
    return quantize(1 / (1 / 298.15 + np.log(ratio) / 3950) - 273.15, 1, 7, 1, "SAT", "RND")


def redundant_sensor_vote(sensor: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    middle = np.sort(sensor)[1]
    return middle, np.abs(sensor - middle) > 20


def quadcopter_mixer(thrust: np.ndarray, torque: np.ndarray) -> np.ndarray:
    layout = np.array([[1, 1, -1], [-1, 1, 1], [-1, -1, -1], [1, -1, 1]])
    return np.clip(thrust + (layout @ torque >> 1), 8, 1000)


def fuzzy_controller(error: np.ndarray, rate: np.ndarray) -> np.ndarray:
    centres = np.array([-16, 0, 16])
    a, b = np.maximum(15 - abs(error - centres), 0), np.maximum(15 - abs(rate - centres), 0)
    rules = np.array([[-7, -4, 0], [-3, 0, 3], [0, 4, 7]])
    return (np.minimum(a[:, None], b[None, :]) * rules).sum()


def ignition_map(rpm: np.ndarray) -> np.ndarray:
    advance = np.array([20, 24, 33, 47, 66, 82, 97, 110, 118, 125, 129, 131, 130, 127, 122, 118, 115])
    cell, fraction = rpm >> 8, rpm & 255
    return advance[cell] + (np.diff(advance)[cell] * fraction >> 8)
