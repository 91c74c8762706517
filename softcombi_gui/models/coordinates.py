"""Recipes as the default Gaussian process sees them, with what a design's tree says beforehand about each view."""

from collections.abc import Callable, Sequence

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.models.covariance import Family, Role, Structure
from softcombi_gui.models.features import Features, descriptor_table, may_be_absent, option_rows
from softcombi_gui.models.knobs import K


class Coordinates:
    def __init__(self, space: Space, nuisances: Sequence[int] = ()) -> None:
        """`nuisances` are the widths of the blocks that the caller appends; for a recipe alone they are 0."""
        self.space, self.features = space, Features(space)
        members = space.layout.members
        varies = (space.high > space.low) | may_be_absent(space) | space.mixed
        self.mixed = np.flatnonzero(space.mixed)
        self.settings = np.flatnonzero(~space.mixed & ~space.is_choice)
        selected = np.asarray(members["selectable"], bool).copy()
        for row, parent in enumerate(members["parent"]):
            selected[row] |= parent >= 0 and selected[parent]
        self.switched = np.flatnonzero(selected[members["column"] >= 0] & ~space.is_choice)
        groups = {}
        for row, g in enumerate(members):
            if g["column"] < 0 and g["parent"] >= 0 and g["mixed"]:
                inside = members[row : g["end"]]
                cols = tuple(inside["column"][inside["column"] >= 0])
                if len(cols) > 1:
                    most = np.sort(space.high[list(cols)])[::-1]
                    groups[cols] = min(
                        g["high"] / g["scale"],
                        most[: g["most"]].sum() if len(cols) == len(inside) - 1 else most.sum(),
                        members[g["top"]]["high"] / g["scale"],
                        most[0] if g["most"] == 1 else np.inf,
                    )
        self.groups = np.zeros((space.width, len(groups)))
        for i, (cols, high) in enumerate(groups.items()):
            self.groups[list(cols), i] = 1 / high
        self.tables = {}
        for column, choice in self.features.choices.items():
            self.tables[column] = np.eye(len(choice.options) + 1) * 0.5**0.5
        self.described = {
            c: t - t[-1] for c, ch in self.features.choices.items() if (t := descriptor_table(ch)[1]).size
        }
        from softcombi_gui.search.moves import sample

        probe = sample(space, 256, np.random.default_rng(0))
        raw = self._raw(probe)
        self.centres = {k: v.mean(0) for k, v in raw.items()}
        active = float(space.present(probe).sum(1).mean()) + 0.5 * len(groups)
        families, family_of, block_of, self.plan = [], [], [], []
        share = K.get("share", {})
        base = {
            "amount": 0.5,
            "root": 0.5,
            "present": 0.25,
            "total": 1,
            "setting": 1,
            "option": 1,
            "descriptor": 1,
            "amount~": 0.3,
            "setting~": 0.5,
            "total~": 0.5,
        } | share
        m_active = float(space.present(probe)[:, self.mixed].sum(1).mean())
        units = {
            "amount": m_active,
            "root": m_active,
            "amount~": m_active,
            "present": float(space.present(probe)[:, self.switched].sum(1).mean()),
        }
        for role in (Role.DISTANCE, Role.EFFECT):
            for kind, cols in raw.items():
                if (
                    not cols.size
                    or not base.get(kind)
                    or (role == Role.DISTANCE and kind.endswith("~"))
                    or (role == Role.EFFECT and not K.get("add", 0.4))
                ):
                    continue
                widths = self._widths(kind, cols.shape[1])
                variance = max(float(cols.var(0).sum()), 1e-3)
                count = units.get(kind, len(widths))
                total = (
                    (K.get("dist", 0.5) if role == Role.DISTANCE else K.get("add", 0.4))
                    * base[kind]
                    * count
                    / active ** (K.get("dpow", 1) if role == Role.DISTANCE else 1)
                )
                families.append(
                    Family(
                        role,
                        max(total, 1e-6) / variance,
                        K.get("doubt", 1.0),
                        K.get("variety", 1.0) if role == Role.DISTANCE else K.get("variety2", 1.0),
                    )
                )
                for w in widths:
                    block_of += [len(family_of)] * w
                    family_of.append(len(families) - 1)
                self.plan.append(kind)
        for w in nuisances:
            families.append(Family(Role.NUISANCE, 0.1, 2, 0))
            block_of += [len(family_of)] * w
            family_of.append(len(families) - 1)
        self.padding = sum(nuisances)
        self.structure = Structure(tuple(families), np.array(family_of), np.array(block_of))

    def _widths(self, kind, n):
        if kind == "option":
            return [len(t) for t in self.tables.values()]
        return [2] * (n // 2) if kind.endswith("~") else [1] * n

    def _raw(self, recipes):
        shares = self.features.shares(recipes)
        amounts, settings = shares[:, self.mixed], shares[:, self.settings]
        totals = np.nan_to_num(recipes) @ self.groups

        def waves(u):
            return np.stack([4 * u * (1 - u), 10 * u * (1 - u) * (1 - 2 * u) * K.get("cubic", 0.5)], 2).reshape(
                len(u), 2 * u.shape[1]
            )

        root = np.sqrt(np.maximum(amounts, 0))
        none = [np.empty((len(recipes), 0))]
        return {
            "amount": amounts,
            "root": root,
            "present": self.space.present(recipes)[:, self.switched].astype(float),
            "total": totals,
            "setting": settings,
            "option": np.hstack(none + [t[option_rows(recipes[:, c], len(t))] for c, t in self.tables.items()]),
            "descriptor": np.hstack(none + [t[option_rows(recipes[:, c], len(t))] for c, t in self.described.items()]),
            "amount~": waves(amounts.clip(0, 1)),
            "setting~": waves(settings.clip(0, 1)),
            "total~": waves(totals.clip(0, 1)),
        }

    def __call__(self, recipes: Recipes) -> Floats:
        raw = self._raw(recipes)
        return np.hstack([raw[k] - self.centres[k] for k in self.plan] + [np.zeros((len(recipes), self.padding))])
