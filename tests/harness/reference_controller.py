"""The controller as docs/controller.md states it, written apart from the C++ to check its logs."""

import math

import numpy as np
import pytest

CONTEXT = ("x_vc", "x_vr", "x_thrpt", "x_q", "x_pf", "x_pto")
FIRST_SCALES = {"edges": 50, "rarity": 5, "cmp": 10}
A6 = 5


class Arm:
    def __init__(self):
        self.gram, self.b = np.zeros((6, 6)), np.zeros(6)
        self.pulls = self.total = self.chosen = self.idle = self.bits_rate = 0
        self.throughput = None
        self.rates = {name: [] for name in FIRST_SCALES}

    def record(self):
        return self.total / self.pulls if self.pulls else 0


class Reference:
    def __init__(self, settings):
        self.settings = settings
        self.arms = [Arm() for _ in range(6)]
        self.x = np.zeros(6)
        self.shared_rates = {name: [] for name in FIRST_SCALES}
        self.windows = self.dry = self.clock = 0
        self.thrpt_ref = self.last_revisit = self.running = None

    def __getitem__(self, name):
        prefix = "AFL_BANDIT_" if name == "DISCOUNT" else "AFL_ADARARE_"
        return self.settings[prefix + name]["value"]

    def is_shared(self):
        return self.settings.get("AFL_ADARARE_REWARD", {}).get("value") == "shared"

    def best_by_record(self, indices):
        top = max(self.arms[index].record() for index in indices)
        return next(index for index in indices
                    if top - self.arms[index].record() <= 1e-9 * self.is_shared())

    def in_play(self):
        return range(6 if self["POLICY"] == "linucb" and self["ENABLE_A6"] else 5)

    def seen_context(self):
        if self["CONTEXT_MODE"] == "constant":
            return np.eye(6)[0]
        return self.x * [1, self["RARITY_CONTEXT"], 1, 1, 1, 1]

    def start_epoch(self, settings):
        self.settings = settings
        static = self["POLICY"] == "static_profile"
        allowed = [self["STATIC_ARM"] - 1] if static else self.in_play()
        if self.running is None or self.running["arm_id"] not in allowed:
            self.choose(self.scores(), draw=0)

    def reward(self, row, worker):
        warm = self.windows < self["WARMUP_PULLS"] * len(self.in_play())
        throughput = row["execs"] / row["time_sec"]
        self.thrpt_ref = self.thrpt_ref or throughput
        rate = 0.1 if warm or throughput > self.thrpt_ref else 0.001
        self.thrpt_ref = (1 - rate) * self.thrpt_ref + rate * throughput
        out = {"thrpt_ref": self.thrpt_ref, "thrpt_pen": max(0, 1 - throughput / self.thrpt_ref)}
        shared = self.is_shared()
        for name, column, term in (("edges", "delta_bits", "edges_term"),
                                   ("rarity", "delta_rarity", "rarity_term"),
                                   ("cmp", "cmp_progress", "cmplog_term")):
            rates, per_second = self.arms[worker].rates[name], row[column] / row["time_sec"]
            if shared:
                rates = self.shared_rates[name]
            if shared and name == "edges":
                per_second = (0.9 * row["delta_edges"] + 0.1 * row[column]) / row["time_sec"]
            rates[:] = (rates + [per_second] * (per_second > 0))[-8 if shared else -1024:]
            learned = rates if shared else len(rates) >= 32 and not warm
            rank = int((0.75 if shared else 0.9) * (len(rates) - 1))
            scale = sorted(rates)[rank] if learned else FIRST_SCALES[name]
            out |= {f"scale_{name}": scale, term: math.tanh(per_second / scale)}
        weights = np.array([self[f"A{worker + 1}_WEIGHT_{name}"]
                            for name in ("EDGES", "RARITY", "THRPT", "CMP")])
        weights *= [1, self["RARITY_REWARD"], 1, self["CMP_REWARD"]]
        e, r, t, c = weights / weights.sum()
        value = e * out["edges_term"] + r * out["rarity_term"] + c * out["cmplog_term"]
        if has_progress(row):
            value -= 0.1 * t * out["thrpt_pen"]
        else:
            value -= t * out["thrpt_pen"] + 0.015 * self[f"A{worker + 1}_IDLE_PENALTY"]
        return out | {"reward": min(1, max(0, value))}

    def learn(self, reward):
        gamma, x = self["DISCOUNT"], self.seen_context()
        for arm in self.arms:
            arm.gram = gamma * arm.gram
            arm.b, arm.pulls, arm.total = gamma * arm.b, gamma * arm.pulls, gamma * arm.total
        for index, weight in ((self.running["arm_id"], 1),
                              (self.running["effective_arm"], self.running["a6_sharing_weight"])):
            arm = self.arms[index]
            arm.gram, arm.b = arm.gram + weight * np.outer(x, x), arm.b + weight * reward * x
            arm.pulls, arm.total = arm.pulls + weight, arm.total + weight * reward

    def observe(self, row):
        seconds = row["time_sec"]
        raw = np.clip([0.2 * math.log(1 + row["delta_bits"] / seconds),
                       0.5 * math.log(1 + row["delta_rarity"] / seconds),
                       0.2 * math.log(1 + row["execs"] / seconds),
                       math.log(1 + row["queued_paths"] / max(1, row["active_paths"])),
                       2 * row["favored_paths"] / max(1, row["queued_paths"]),
                       math.log(1 + row["timeouts"] / max(1, row["execs"]))], 0, 3)
        self.x = 0.7 * self.x + 0.3 * raw if self.windows else raw
        self.windows, self.clock = self.windows + 1, self.clock + seconds
        self.dry = 0 if row["delta_bits"] else self.dry + 1
        arm = self.arms[self.running["arm_id"]]
        arm.chosen, arm.throughput = arm.chosen + 1, row["execs"] / seconds
        arm.bits_rate = 0.9 * arm.bits_rate + 0.1 * row["delta_bits"] / seconds
        arm.idle = max(0, arm.idle + (-1 if has_progress(row) else 1))

    def scores(self):
        x, out = self.seen_context(), {}
        s = np.interp(self.dry, [24, 48], [1, 1.35])
        for index, arm in enumerate(self.arms):
            a = self["RIDGE"] * np.eye(6) + arm.gram
            mean = np.linalg.solve(a, arm.b) @ x
            width = math.sqrt(x @ np.linalg.solve(a, x))
            q = arm.throughput / self.thrpt_ref if arm.chosen else 1
            slow = max(0.8, 1 - 0.35 * (1 - q / 0.7)) if q < 0.7 else 1
            idle = max(0.8, 1 - 0.05 * (arm.idle - 3)) if arm.idle >= 3 else 1
            score = np.clip(mean + self["ALPHA"] * s * width, 0, 5) * slow * idle
            out |= {f"mean_{index}": mean, f"width_{index}": width, f"score_{index}": score}
        return out if self["ENABLE_A6"] else out | {"score_5": 0}

    def select(self, scores, draw):
        if self["POLICY"] == "random_profile":
            return int(5 * draw), "policy"
        if self["POLICY"] == "round_robin_profile":
            return (self.running["effective_arm"] + 1) % 5 if self.running else 0, "policy"
        if self["POLICY"] == "static_profile":
            return self["STATIC_ARM"] - 1, "policy"
        newcomer = min(self.in_play(), key=lambda index: self.arms[index].chosen)
        if self.arms[newcomer].chosen < self["WARMUP_PULLS"]:
            return newcomer, "warmup"
        if self.dry >= 24 and (self.last_revisit is None
                               or self.clock - self.last_revisit >= self["REVISIT_MS"] / 1000):
            self.last_revisit = self.clock
            others = [index for index in self.in_play() if index != self.running["arm_id"]]
            return self.best_by_record(others), "revisit"
        best = max(scores[f"score_{index}"] for index in self.in_play())
        tied = [index for index in self.in_play() if best - scores[f"score_{index}"] <= 0.015]
        return max(tied, key=lambda index: self.arms[index].bits_rate), "score"

    def choose(self, scores, draw):
        arm, reason = self.select(scores, draw)
        worker, pi = arm, 0
        if arm == A6:
            first = self.best_by_record(range(5))
            pair = [first, self.best_by_record([index for index in range(5) if index != first])]
            odds = np.exp([self.arms[index].record() / 1.2 for index in pair])
            pick = 0 if draw < odds[0] / odds.sum() else 1
            worker, pi = pair[pick], odds[pick] / odds.sum()
        self.running = {"arm_id": arm, "effective_arm": worker, "a6_pi": pi,
                        "a6_sharing_weight": min(1 / pi, 2) if pi else 0}
        return {"next_arm": arm, "reason": reason, "ucb_score": scores[f"score_{arm}"]}

    def step(self, row):
        """Every column that follows from the row's telemetry and draw."""
        worker = self.running["effective_arm"]
        out = self.running | self.reward(row, worker)
        out["dict_prob"] = self[f"A{worker + 1}_DICT_PROB"] * self["DICT_ENABLE"]
        self.learn(out["reward"])
        self.observe(row)
        out |= dict(zip(CONTEXT, self.seen_context())) | self.scores()
        return out | self.choose(out, row["draw"])


def has_progress(row):
    return row["delta_bits"] > 0 or row["cmp_progress"] > 0


def assert_recomputes(campaign):
    rows = campaign.rows()
    assert [row["window"] for row in rows] == list(range(1, len(rows) + 1))
    checked = 0
    for epoch in campaign.snapshot()["epochs"]:
        if epoch["model"] == "fresh":
            reference = Reference(epoch["settings"])
        reference.start_epoch(epoch["settings"])
        for row in (row for row in rows if row["epoch"] == epoch["epoch"]):
            expected = reference.step(row)
            logged = {column: row[column] for column in expected}
            assert logged == pytest.approx(expected, rel=1e-9, abs=1e-12), (logged, expected)
            checked += 1
    assert checked == len(rows) > 0
