"""Adversarial risk on every split, and the convergence ratio on the first."""

from smilebench.config.model import Protocol, Theory
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.splits import Purpose
from smilebench.theory._fits import Tables, fitted, larger_class_share, record_interval, smile, task_and_truth
from smilebench.theory._measures import adversarial_risk, convergence_ratio


def run(dataset: Dataset, protocol: Protocol, theory: Theory) -> Tables:
    adversarial, radii = [], theory.diagnostics.radii
    for split in range(protocol.n_splits):
        task, _ = task_and_truth(dataset, protocol, split)
        model = fitted(task, theory)
        share = larger_class_share(model.predict(task.X_test), task.y_train)
        for radius, risk in zip(radii, adversarial_risk(model, task.X_test, radii), strict=True):
            adversarial.append({"radius": radius, "split": split, "risk": risk, "larger_class_share": share})

    task, _ = task_and_truth(dataset, protocol, 0)
    model = smile(theory, task.seed_for(Purpose.FIT))
    steps, every = model.max_iter, record_interval(model, theory)
    model.set_params(max_iter=steps * theory.diagnostics.long_run).fit(task.X_train, task.y_train)
    _, *stages = fitted(task, theory).stages()
    objective = model.history_["objective"]
    ratios = convergence_ratio(objective, objective.min())
    convergence = [
        {
            "iteration": step,
            "objective": objective[step - 1],
            "ratio": ratios[step - 1],
            "weight_decay": 2 * model.learning_rate * model.regularization,
            "larger_class_share": larger_class_share(stage.predict(task.X_test), task.y_train),
        }
        for step, stage in zip(range(every, steps + 1, every), stages, strict=True)
    ]
    return {"adversarial": adversarial, "convergence": convergence}
