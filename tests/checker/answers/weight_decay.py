from tests.checker.answers import Answers

ANSWERS = Answers("weight-decay")


@ANSWERS.right
def decay_shrinks_then_steps(trainables, learning_rate, decay):
    for node in trainables:
        node.value *= 1 - learning_rate * decay
        node.value -= learning_rate * node.grad


@ANSWERS.wrong("formula")
def decay_outside_the_rate(trainables, learning_rate, decay):
    for node in trainables:
        node.value = node.value - learning_rate * node.grad - decay * node.value


@ANSWERS.wrong("sign", "formula")
def decay_grows_weights(trainables, learning_rate, decay):
    for node in trainables:
        node.value = node.value - learning_rate * (node.grad - decay * node.value)


@ANSWERS.wrong("mutation")
def decay_stored_in_grad(trainables, learning_rate, decay):
    for node in trainables:
        node.grad = node.grad + decay * node.value
        node.value = node.value - learning_rate * node.grad


@ANSWERS.wrong("mutation")
def decay_joins_grad_in_place(trainables, learning_rate, decay):
    for t in trainables:
        t.grad += decay * t.value
        t.value = t.value - learning_rate * t.grad
