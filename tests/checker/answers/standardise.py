import numpy as np

from tests.checker.answers import Answers

ANSWERS = Answers("standardise")


@ANSWERS.right
def standardise_returns_list(train, test):
    return [x / train.std(0) - train.mean(0) / train.std(0) for x in (train, test)]


@ANSWERS.right
def standardise_joined_then_cut(train, test):
    both = (np.vstack([train, test]) - train.mean(0)) / np.sqrt(train.var(0))
    return both[: len(train)], both[len(train) :]


@ANSWERS.wrong("leak")
def standardise_test_by_own_deviation(train, test):
    return (train - train.mean(0)) / train.std(0), (test - train.mean(0)) / test.std(0)


@ANSWERS.wrong("formula")
def standardise_by_variance(train, test):
    return tuple((x - train.mean(0)) / train.var(0) for x in (train, test))


@ANSWERS.wrong("wrong-axis")
def standardise_whole_table(train, test):
    return tuple((x - train.mean()) / train.std() for x in (train, test))


@ANSWERS.wrong("formula", None)
def standardise_test_by_scaled_train(train, test):
    train = (train - train.mean(0)) / train.std(0)
    return train, (test - train.mean(0)) / train.std(0)


@ANSWERS.wrong("leak")
def standardise_on_both(train, test):
    both = np.vstack([train, test])
    return tuple((a - both.mean(0)) / both.std(0) for a in (train, test))


@ANSWERS.wrong("formula", "scale")
def standardise_sample_deviation(train, test):
    return tuple((a - train.mean(0)) / train.std(0, ddof=1) for a in (train, test))


@ANSWERS.wrong("leak")
def each_its_own(*xs):
    return [(x - x.mean(0)) / x.std(0) for x in xs]
