# %% [markdown]
# # 11. An SVM in practice
#
# **Someone hands you a table. How do you get from there to a model, and a number, that you can defend?**
#
# Fitting an SVM takes one line. What goes wrong lies around that line: features in different units, a test that was not quite unseen, a class too rare to matter to the loss. None of these raises an error, and some make the result look *better*. We meet each in turn, and end with a template for a file of your own.
#
# **By the end you can**
#
# - choose $C$ and $\gamma$ by cross-validation, without a leak,
# - judge and train a machine when one class is rare,
# - get many classes, and probabilities, out of two-class scores,
# - use a kernel on a large table, and say when an SVM is the wrong tool.
#
# **You need** validation data and error bars (lesson 5), and caps and kernels (lesson 9). Allow 90 to 120 minutes. For two sittings, stop before "More than two classes".
#
# **From earlier lessons** some cells use `choose_pair` and `pair_step` (lesson 8), and `rbf_kernel` (lesson 9). In a homework, such a cell may wait until you put your notebook of that lesson in the same folder as this one. No points depend on it.

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false, "task": false}
from collections.abc import Callable

import numpy as np

from course_lib.checking import check, hint, ready, restore, score_card, solution
from course_lib.plots import in_practice as plots
from course_lib.widgets.in_practice import explore_caps

# %% [markdown]
# ## A table, and its units
#
# Our table describes 569 breast tumours, each by 30 measurements of its cells. The label is $+1$ for malignant and $-1$ for benign. Before anything else, we lock away a test set.

# %% tags=["experiment"]
shuffle_seed = 0  # the numbers in the text are for this shuffle


def split(X, y, count):
    """Shuffles the rows. Returns `count` of them with their labels, and then the rest."""
    first, rest = np.split(np.random.default_rng(shuffle_seed).permutation(len(y)), [count])
    return X[first], y[first], X[rest], y[rest]


# %% tags=["experiment"]
from sklearn import datasets

cancer = datasets.load_breast_cancer()
X, y, X_test, y_test = split(cancer.data, np.where(cancer.target == 0, 1, -1), 400)
print(f"{len(y)} training rows, of which {np.sum(y > 0)} are malignant; {len(y_test)} test rows")
plots.plot_distance_shares(X, cancer.feature_names)


# %% [markdown]
# An RBF kernel sees only distances, and a distance adds up the features in whatever units they came in. If two tumours differ by 300 in area and by 0.03 in smoothness, their squared distance is $90{,}000 + 0.0009$. Smoothness might as well not have been measured. A linear machine suffers too: a feature with small numbers needs a large weight, which the penalty punishes.
#
# So we **standardise**: subtract each feature's mean, and divide by its standard deviation. The training values $(1, 5)$ have mean 3 and standard deviation 2, and become $(-1, 1)$. A new value 9 becomes 3. As with lesson 5's mean image, those two numbers are *learned*, and belong to the model.
#
# ## Folds
#
# Does it help? A validation set of 80 rows would be too noisy to say, so we let every row take a turn. Share the rows among $k$ **folds**. Hold one fold out, train on the others, and score the held-out rows. Do that $k$ times, and each row has one score from a machine that never saw it. This is **$k$-fold cross-validation**. Five or ten folds are usual.
#
# Folds drawn blindly might put all of a rare class in one fold, and leave nothing to learn it from. Folds that share out every class evenly are called **stratified**.
#
# ### Exercise 1: the folds
#
# Make stratified folds. **By hand** first: put 7 rows of one class and 4 of another into 3 folds. The first class must go 3, 2, 2. If the second goes 2, 1, 1, the folds hold 5, 3 and 3 rows, which is needlessly uneven. Find a method that never does that.

# %% nbgrader={"grade": false, "grade_id": "deal_folds", "locked": false, "schema_version": 3, "solution": true, "task": false}
def deal_folds(y: np.ndarray, k: int) -> np.ndarray:
    """Each row's fold, with every class shared out as evenly as it can be.

    y: (N,) labels, which are any whole numbers, in any order. A class may have under k rows.
    k: the number of folds, from 2 to N.
    Returns an (N,) array of whole numbers from 0 to k - 1. Any two folds differ by at most
    one row of each class, and by at most one row in all.
    """
    ### BEGIN SOLUTION
    # Sort the pack by class, and deal it round the table without a pause.
    folds = np.empty(len(y), dtype=int)
    folds[np.argsort(y, kind="stable")] = np.arange(len(y)) % k
    return folds
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_deal_folds", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("deal_folds")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("deal_folds")
### END HIDDEN TESTS

# %% tags=["experiment"]
if ready("deal_folds"):
    plots.plot_folds(y[:30], deal_folds(y[:30], 5))


# %% [markdown]
# ### Exercise 2: held-out scores
#
# Write the cross-validation, with standardising included. Follow one rule: **whatever is learned from data is learned without the held-out fold.**

# %% nbgrader={"grade": false, "grade_id": "held_out_scores", "locked": false, "schema_version": 3, "solution": true, "task": false}
def held_out_scores(
    train: Callable, X: np.ndarray, y: np.ndarray, folds: np.ndarray
) -> np.ndarray:
    """Each row's score, from a scaler and a machine that were fitted without its fold.

    train: `train(X, y)` takes standardised rows, and returns a function that takes (M, D)
        standardised rows and gives their (M,) scores.
    X: (N, D) rows, not yet standardised. Use the standard deviation that `np.std` gives.
        Where that is 0, centre the feature but do not divide it.
    y: (N,) labels, each -1 or +1.
    folds: (N,) each row's fold, from 0 to k - 1. None is empty, and k is at least 2.
    Returns an (N,) array, in the order of the rows of X.
    """
    ### BEGIN SOLUTION
    scores = np.zeros(len(y))
    for fold in np.unique(folds):
        held = folds == fold
        mean, spread = X[~held].mean(axis=0), X[~held].std(axis=0)
        Z = (X - mean) / np.where(spread > 0, spread, 1)
        score = train(Z[~held], y[~held])
        scores[held] = score(Z[held])
    return scores
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_held_out_scores", "locked": true, "points": 3, "schema_version": 3, "solution": false, "task": false}
check("held_out_scores")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("held_out_scores")
### END HIDDEN TESTS

# %% [markdown]
# In scikit-learn, the SVM is `SVC`. A **pipeline** chains it to a scaler, so that `fit` fits both, and cross-validating the pipeline obeys the rule. From here on we use scikit-learn's folds, so that your numbers match the text.

# %% tags=["experiment"]
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

five_folds = StratifiedKFold(5)


def scaled(model):
    return make_pipeline(StandardScaler(), model)


def cv_scores(model, X, y):
    return cross_val_predict(model, X, y, cv=five_folds, method="decision_function")


def accuracy(scores, y):
    return np.mean(np.sign(scores) == y)


print(f"as it comes   {accuracy(cv_scores(SVC(), X, y), y):.2%}")
print(f"standardised  {accuracy(cv_scores(scaled(SVC()), X, y), y):.2%}")

# %% tags=["experiment"]
folds = np.zeros(len(y), dtype=int)
for fold, (_, held) in enumerate(five_folds.split(X, y)):
    folds[held] = fold

if ready("held_out_scores"):
    yours = held_out_scores(lambda X, y: SVC().fit(X, y).decision_function, X, y, folds)
    same = np.allclose(yours, cv_scores(scaled(SVC()), X, y), atol=0.01)
    print("your scores are the pipeline's:", same)

# %% [markdown]
# Standardising cuts the errors from 37 to 14. And `SVC` holds no mystery for you: it solves lesson 9's dual, by a refinement of lesson 8's SMO. The course's `DualSVM` takes the same settings, and calls the functions of those lessons. (Mind the defaults: its kernel is linear, and `SVC`'s is RBF.)

# %% tags=["experiment"]
from course_lib.models import DualSVM

if ready("choose_pair", "pair_step", "rbf_kernel"):
    for machine in (SVC(kernel="rbf", tol=1e-6), DualSVM(kernel="rbf", tol=1e-6)):
        first_scores = scaled(machine).fit(X, y).decision_function(X[:3])
        print(
            f"{type(machine).__name__:8} {len(machine.support_)} support vectors   "
            f"b = {machine.intercept_[0]:.3f}   first scores {first_scores.round(3)}"
        )


# %% [markdown]
# ## Break it: a leak
#
# When held-out rows influence the model that is judged on them, we have a **leak** (*data leakage*). Standardising the whole table before making folds is one. It seldom moves the result much, since a scaler never looks at the labels. Now for a step that does look.
#
# ### Predict before you run
#
# We make 100 rows of 5,000 random numbers, and give them labels that have nothing to do with them: each is as likely to be $+1$ as $-1$. That is a lot of columns, so we keep the 50 that agree best with the 100 labels (*feature selection*). Then we cross-validate an SVM on those 50.
#
# What accuracy will cross-validation report? And what will the machine get on new rows, made in the same way? Return both, each as the nearest of 0, 50 and 100.

# %% nbgrader={"grade": false, "grade_id": "prediction_leak", "locked": false, "schema_version": 3, "solution": true, "task": false}
def prediction_leak() -> tuple[int, int]:
    """Two accuracies, each 0, 50 or 100: by this cross-validation, and on new rows."""
    ### BEGIN SOLUTION
    return 100, 50
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_prediction_leak", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("prediction_leak")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("prediction_leak")
### END HIDDEN TESTS

# %% tags=["experiment"]
from sklearn.feature_selection import SelectKBest

if ready("prediction_leak"):
    noise, coins, new_noise, new_coins = split(
        np.random.default_rng(0).normal(size=(600, 5000)), np.tile([1, -1], 300), 100
    )
    picking_inside, leaks = make_pipeline(SelectKBest(k=50), SVC()), {}
    for columns in (50, 150, 500, 1500, 5000):
        picked = SelectKBest(k=50).fit_transform(noise[:, :columns], coins)  # the leak
        leaks[columns] = (
            accuracy(cv_scores(SVC(), picked, coins), coins),
            accuracy(cv_scores(picking_inside, noise[:, :columns], coins), coins),
        )
    print("picked before the folds {:.0%}, inside each fold {:.0%}".format(*leaks[5000]))
    print(f"on new rows {picking_inside.fit(noise, coins).score(new_noise, new_coins):.0%}")
    plots.plot_leak(leaks)

# %% [markdown]
# Among 5,000 columns, some agree with the labels by luck. We picked them for agreeing on *all* the rows, so their luck holds in every held-out fold, and nowhere else. The cure is to put the picking in the pipeline. The estimate then wanders around 50%, as one from only 100 rows will.
#
# No pipeline can stop a leak that is in the table itself. If one patient has several rows, keep them in one fold (`GroupKFold`). If you will predict the future, hold out the latest rows. And remove any column that is filled in only after the label is known.
#
# ## Choosing C and γ
#
# Now cross-validate a grid of settings. After standardising, the mean squared distance between rows is twice the number of features, 60. So we look for $\gamma$ around $1/60$, in steps of a factor of ten.

# %% tags=["experiment"]
Cs, gammas = [0.1, 1, 10, 100, 1000], [0.0001, 0.001, 0.01, 0.1, 1]
settings = [{"C": C, "gamma": gamma} for C in Cs for gamma in gammas]
# For each of the 25 settings, which of the 400 rows it gets right when they are held out.
hits = np.array([np.sign(cv_scores(scaled(SVC(**s)), X, y)) == y for s in settings])
plots.plot_search(hits.mean(axis=1), Cs, gammas)

# %% [markdown]
# There is lesson 9's ridge, on which a lower $\gamma$ wants a higher $C$. It runs off the grid, towards machines that are nearly linear, but it has all but stopped climbing: one row is worth 0.25 points, so the best cells differ by a row or none.
#
# The winner is partly the best and partly the luckiest, and **its score is too high**, because the luck will not come again (*selection bias*). We can measure that. Choose a winner on 100 of the rows, and see how it did on the other 300.

# %% tags=["experiment"]
rng, outcomes = np.random.default_rng(0), []
for _ in range(1000):
    choosing, others = np.split(rng.permutation(hits, axis=1), [100], axis=1)
    winner = choosing.mean(axis=1).argmax()
    outcomes.append((choosing[winner].mean(), others[winner].mean()))
print("the winner: {:.1%} where it was chosen, {:.1%} elsewhere".format(*np.mean(outcomes, 0)))

best = settings[hits.mean(axis=1).argmax()]
p = scaled(SVC(**best)).fit(X, y).score(X_test, y_test)
print(f"{best}: test accuracy {p:.1%} ± {2 * np.sqrt(p * (1 - p) / len(y_test)):.1%}")


# %% [markdown]
# On average, the winner promises nearly two points more than it delivers. The gap tends to grow with fewer rows and with more settings. So the search only chooses. We refit its winner on all the training rows, and report the test set's figure, with its error bar. This time it matches the search's 97%, but a test of 169 rows is too coarse to show so small a bias.
#
# ## Rare classes
#
# Suppose that 10 patients in 100 are ill. A machine that calls everyone healthy is 90% accurate, and useless. Ask instead what share of *each class* it gets right, which is that class's **recall**.
#
# | | called healthy | called ill | recall |
# |---|---|---|---|
# | 90 healthy | 81 | 9 | 0.9 |
# | 10 ill | 3 | 7 | 0.7 |
#
# This second machine is only 88% accurate. But with 50 patients of each kind, it would get $45 + 35 = 80$ right, and the first only 50. That figure is the **balanced accuracy**.
#
# ### Exercise 3: balanced accuracy
#
# Work it out for any number of classes.

# %% nbgrader={"grade": false, "grade_id": "balanced_accuracy", "locked": false, "schema_version": 3, "solution": true, "task": false}
def balanced_accuracy(y: np.ndarray, predicted: np.ndarray) -> float:
    """The accuracy to expect if every class that occurs in y were equally common.

    y: (N,) true labels, which are any whole numbers.
    predicted: (N,) predicted labels. They may miss a class, or name one that is not in y.
    Returns a number from 0 to 1.
    """
    ### BEGIN SOLUTION
    recalls = [np.mean(predicted[y == label] == label) for label in np.unique(y)]
    return float(np.mean(recalls))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_balanced_accuracy", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("balanced_accuracy")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("balanced_accuracy")
### END HIDDEN TESTS

# %% [markdown]
# A better measure shows the fault, but does not mend it. The SVM pays the same $C$ for anyone's slack, so giving up on ten rows can be its cheapest course. In the dual's terms, ten multipliers can push with at most $10\,C$, against the others' $90\,C$.
#
# So let each row have a cost of its own, and charge $\sum_i C_i\, \xi_i$. Lesson 9's derivation goes through unchanged, and ends in $0 \le \alpha_i \le C_i$: a cap for each class, usually set through **class weights**.
#
# ### Exercise 4: a cap for each class
#
# Find the caps that let every class push equally hard in total, while the mean cap is still $C$. For the 100 patients and $C = 1$, you should get 5 and $5/9$.

# %% nbgrader={"grade": false, "grade_id": "class_caps", "locked": false, "schema_version": 3, "solution": true, "task": false}
def class_caps(y: np.ndarray, C: float) -> np.ndarray:
    """A cap for each row, such that every class has the same total.

    y: (N,) labels, which are any whole numbers. There may be more than two classes.
    C: what the mean of the N caps must be.
    Returns an (N,) array, in which rows of one class have one cap.
    """
    ### BEGIN SOLUTION
    labels, class_of, counts = np.unique(y, return_inverse=True, return_counts=True)
    total = C * len(y) / len(labels)
    return total / counts[class_of]
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_class_caps", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("class_caps")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("class_caps")
### END HIDDEN TESTS

# %% [markdown]
# We try it on lesson 5's digits, looking for the eights, which are one in ten. All the pixels share one unit, so we only divide them by their largest value. `SVC` multiplies its `C` by each row's `sample_weight`.

# %% tags=["experiment"]
digits = datasets.load_digits()
pixels, digit, test_pixels, test_digit = split(digits.data / 16, digits.target, 1000)
eight, test_eight = np.where(digit == 8, 1, -1), np.where(test_digit == 8, 1, -1)

if ready("balanced_accuracy", "class_caps"):
    for C in (0.1, 1):
        for name, caps in [("one cap", np.full(1000, C)), ("class caps", class_caps(eight, C))]:
            called = SVC(C=1).fit(pixels, eight, sample_weight=caps).predict(test_pixels)
            print(
                f"C = {C:<3}  {name:10}  accuracy {np.mean(called == test_eight):.1%}  "
                f"balanced {balanced_accuracy(test_eight, called):.1%}  "
                f"eights found {np.sum(called[test_eight > 0] > 0)} of {np.sum(test_eight > 0)}"
            )

# %% [markdown]
# The first machine is 91% accurate without finding a single eight. At $C = 1$, plain accuracy even prefers the machine that misses 11 eights to the one that misses 3. In `SVC` and `DualSVM`, `class_weight="balanced"` sets your caps.
#
# **Before you move the slider,** decide: as the rare class's cap rises, which way does the boundary move, and who pays? These are two features of the benign tumours, and of only 20 malignant ones.

# %% tags=["experiment"]
few = np.r_[np.flatnonzero(y < 0), np.flatnonzero(y > 0)[:20]]
explore_caps(X[few][:, [0, 1]], y[few], cancer.feature_names[[0, 1]])


# %% [markdown]
# The boundary moves into the common class, and each tumour found is paid for in false alarms. Equal totals, here a factor near 13, are only a default. The right factor depends on what a miss costs, and the data cannot tell you that.
#
# ## More than two classes
#
# The dual knows only two classes. There are three ways to handle $K$ of them.
#
# | way | trains | predicts |
# |---|---|---|
# | **one against the rest** | $K$ machines, each on all the rows | the class with the highest score |
# | **one against one** | $K(K-1)/2$ machines, each on the rows of two classes | the class that wins the most duels |
# | **one joint loss**, as in lesson 1 | $K$ columns of weights, together | the class with the highest score |
#
# The first compares scores that were never trained to be compared, and makes every class a rare one. Lesson 1's loss trains exactly those comparisons, but its dual is harder. So `SVC` and `DualSVM` go one against one. For ten equally common classes that is 45 machines, but each sees a fifth of the rows, and needs a twenty-fifth of the Gram matrix.
#
# **By hand.** With three classes, the duels are (0, 1), (0, 2) and (1, 2), and a positive score is a win for the lower class. The scores $(-0.4,\ 1.1,\ 0.7)$ are wins for 1, 0 and 1, so class 1 is elected. Votes can also tie: try $(0.4,\ -1.1,\ 0.7)$.
#
# ### Exercise 5: a knock-out
#
# A vote needs all 45 scores. A knock-out (a *decision DAG*) reads only nine, and cannot tie. The lowest class still in meets the highest, the loser leaves, and so on until one is left. In the first example 0 puts out 2, and then 1 puts out 0. Write it.

# %% nbgrader={"grade": false, "grade_id": "knock_out", "locked": false, "schema_version": 3, "solution": true, "task": false}
def knock_out(scores: np.ndarray, classes: int) -> np.ndarray:
    """The class that is left, when the lowest and the highest keep duelling for their place.

    scores: (N, classes * (classes - 1) / 2), with a column for each duel, in the order
        (0, 1), (0, 2), ..., (1, 2), (1, 3), ... A score above 0 is a win for the lower
        class of the two, and any other score is a win for the higher.
    classes: how many there are, 2 or more.
    Returns an (N,) array of labels, from 0 to classes - 1.
    """
    ### BEGIN SOLUTION
    duels = [(i, j) for i in range(classes) for j in range(i + 1, classes)]
    winners = []
    for row in scores:
        low, high = 0, classes - 1
        while low < high:
            if row[duels.index((low, high))] > 0:
                high -= 1
            else:
                low += 1
        winners.append(low)
    return np.array(winners)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_knock_out", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("knock_out")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("knock_out")
### END HIDDEN TESTS

# %% tags=["experiment"]
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import LinearSVC

voter = SVC(kernel="linear", decision_function_shape="ovo")
ways = {
    "one against the rest": OneVsRestClassifier(SVC(kernel="linear")),
    "one against one": voter,
    # The joint loss in the form of lesson 1's challenge: only the worst rival pays.
    "one joint loss": LinearSVC(multi_class="crammer_singer", max_iter=10**5, random_state=0),
}
for name, model in ways.items():
    print(f"{name:21} {model.fit(pixels, digit).score(test_pixels, test_digit):.1%}")

if ready("knock_out"):
    left = np.ravel(knock_out(voter.decision_function(test_pixels), 10))
    print(f"{'your knock-out':21} {np.mean(left == test_digit):.1%}")

# %% tags=["experiment"]
if ready("choose_pair", "pair_step", "rbf_kernel"):
    ours, theirs = (
        Machine(kernel="rbf", class_weight="balanced").fit(pixels, digit).predict(test_pixels)
        for Machine in (DualSVM, SVC)
    )
    print(f"DualSVM and SVC agree on {np.sum(ours == theirs)} of {len(ours)} digits")


# %% [markdown]
# With linear machines, the duels do best here: one digit is easier to cut off from one other than from all nine. The knock-out does as well as the vote, from a fifth of the scores. With a well-tuned kernel, the choice among these ways seldom matters much.
#
# ## Scores are not probabilities
#
# A doctor wants a risk, and a score of 0.8 is not one. The hinge ignores every row that is safely behind its edge, so nothing in training ties a score to a frequency. **Platt scaling** adds that tie afterwards. It passes the score $f$ through an S-shaped curve, the *sigmoid*, with two numbers to be fitted:
#
# $$p = \frac{1}{1 + e^{-(A f + B)}}.$$
#
# Here $p$ is the probability of $+1$. Each row has a target $t$, and we minimise the mean of the **cross-entropy** $-t \log p - (1 - t) \log(1 - p)$, which is least at $p = t$.
#
# Targets of 1 and 0 would drive $A$ to infinity whenever the scores separate the classes. But three positives out of three do not prove certainty. So take the rows of one class, imagine two more beside them, one positive and one negative, and make the share of positives their target. Three positive rows get $t = 4/5$. Eight negative rows get $t = 1/10$.
#
# ### Exercise 6: Platt's loss
#
# Work out the targets for any labels, and return the loss. A steep sigmoid rounds $p$ to 0 or 1, so simplify the logarithms on paper first. `np.logaddexp` will help.

# %% nbgrader={"grade": false, "grade_id": "platt_loss", "locked": false, "schema_version": 3, "solution": true, "task": false}
def platt_loss(A: float, B: float, scores: np.ndarray, y: np.ndarray) -> float:
    """The mean cross-entropy between Platt's targets and the sigmoid of A * scores + B.

    A, B: the sigmoid's slope and offset. A * scores + B may run into the thousands.
    scores: (N,) held-out scores.
    y: (N,) labels, each -1 or +1.
    Returns a finite number.
    """
    ### BEGIN SOLUTION
    positives, negatives = np.sum(y > 0), np.sum(y < 0)
    targets = np.where(y > 0, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    z = A * scores + B
    # -log(p) is log(1 + exp(-z)), and -log(1 - p) is log(1 + exp(z)).
    losses = targets * np.logaddexp(0, -z) + (1 - targets) * np.logaddexp(0, z)
    return float(np.mean(losses))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_platt_loss", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("platt_loss")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("platt_loss")
### END HIDDEN TESTS

# %% [markdown]
# Which scores should the sigmoid be fitted to? We try both kinds, on a harder question: a year from now, will a patient's diabetes have advanced more than the median patient's?

# %% tags=["experiment"]
from scipy.optimize import minimize
from scipy.special import expit as sigmoid

diabetes = datasets.load_diabetes()
worse = np.where(diabetes.target > np.median(diabetes.target), 1, -1)
patients, fate, new_patients, new_fate = split(diabetes.data, worse, 220)
doctor = scaled(SVC(C=10)).fit(patients, fate)
sources = {
    "fitted to training scores": doctor.decision_function(patients),
    "fitted to held-out scores": cv_scores(doctor, patients, fate),
}

if ready("platt_loss"):
    risks = {}
    for name, scores in sources.items():
        A, B = minimize(lambda AB, f: platt_loss(*AB, f, fate), [1, 0], args=(scores,)).x
        risks[name] = sigmoid(A * doctor.decision_function(new_patients) + B)
        print(f"{name}, of which {accuracy(scores, fate):.0%} have the right sign: A = {A:.1f}")
    plots.plot_calibration(risks, new_fate)


# %% [markdown]
# Each disc is a group of test patients, with its size. Probabilities are **calibrated** if the discs lie on the diagonal. The machine has pushed its own training rows out to their edges, so a sigmoid fitted to them is far too sure. Of the 75 patients whom it calls safest, a fifth turn out positive. Held-out scores are like those of new patients, and give a humbler, truer curve. `CalibratedClassifierCV` does this for any model.
#
# ## Too many rows for a Gram matrix
#
# With 100,000 rows, the Gram matrix fills 80 GB. Solvers can recompute its entries as they go, but their time typically grows as $N^2$ or faster. A linear machine has no such trouble. So we run the kernel trick backwards, and look for a few features whose dot products are *nearly* the kernel.
#
# Pick $M$ training rows at random as **landmarks** $l_j$, with Gram matrix $G$. Let $k_x$ hold the $M$ kernel values between $x$ and the landmarks. We replace $\varphi(x)$ by the nearest mixture $\sum_j c_j\, \varphi(l_j)$. Multiplied out, the squared distance between the two is
#
# $$k(x, x) - 2\,c^\top k_x + c^\top G\, c.$$
#
# Its gradient, $-2 k_x + 2 G c$, is zero at $c = G^{-1} k_x$. The dot product of the mixtures for $x$ and $z$ is then **Nyström's approximation**:
#
# $$k(x, z) \approx c_x^\top G\, c_z = k_x^\top\, G^{-1}\, k_z.$$
#
# **By hand,** take one landmark, with $G = 4$, $k_x = 2$ and $k_z = 6$. The approximation is $2 \cdot 6 / 4 = 3$, and the single features 1 for $x$ and 3 for $z$ have that product.
#
# ### Exercise 7: Nyström features
#
# Find such features for $M$ landmarks. You will need that `np.linalg.eigh` writes a symmetric matrix as $G = V \operatorname{diag}(\lambda)\, V^\top$, and that its inverse has $1/\lambda$ in the place of each eigenvalue $\lambda$. Equal landmarks make an eigenvalue 0. Its direction holds nothing, so leave it out.

# %% nbgrader={"grade": false, "grade_id": "nystroem_features", "locked": false, "schema_version": 3, "solution": true, "task": false}
def nystroem_features(K_rows: np.ndarray, K_landmarks: np.ndarray) -> np.ndarray:
    """Features whose dot products are Nyström's approximation of the kernel.

    K_rows: (N, M) kernel values between N rows and M landmarks. A row must get the same
        features whichever other rows come with it.
    K_landmarks: (M, M) Gram matrix of the landmarks, some of which may be equal. An
        eigenvalue below 1e-10 times the largest counts as 0.
    Returns an array of N rows and at most M columns. Many are right.
    """
    ### BEGIN SOLUTION
    values, vectors = np.linalg.eigh(K_landmarks)
    keep = values > 1e-10 * values.max()
    return K_rows @ vectors[:, keep] / np.sqrt(values[keep])
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_nystroem_features", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("nystroem_features")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("nystroem_features")
### END HIDDEN TESTS

# %% tags=["experiment"]
from sklearn.metrics import pairwise_kernels


def linear_accuracy(features, test_features):
    return LinearSVC(C=10, dual=False).fit(features, digit).score(test_features, test_digit)


def features_of(rows, landmarks):
    K_rows, G = (pairwise_kernels(Z, landmarks, "rbf", gamma=0.1) for Z in (rows, landmarks))
    return np.asarray(nystroem_features(K_rows, G))


if ready("nystroem_features"):
    by_landmarks = {
        M: linear_accuracy(features_of(pixels, pixels[:M]), features_of(test_pixels, pixels[:M]))
        for M in (10, 20, 50, 100, 200)
    }
    exact = SVC(C=10, gamma=0.1).fit(pixels, digit).score(test_pixels, test_digit)
    plots.plot_landmarks(by_landmarks, exact, linear_accuracy(pixels, test_pixels))

# %% [markdown]
# With 100 landmarks we are within a point of the exact kernel, from a tenth of its matrix. The cost now grows only in proportion to $N$, and lesson 5's SGD could do the training. In a pipeline, this step is scikit-learn's `Nystroem`.
#
# ## When not to use an SVM
#
# An SVM is at its best on up to some tens of thousands of rows, with numeric features of one kind, even very many of them, or when you have a kernel that suits your objects (`kernel="precomputed"`). Otherwise, try something else first.
#
# | if | try | because |
# |---|---|---|
# | you mainly need probabilities, or weights to explain | logistic regression | it fits probabilities directly |
# | the table mixes categories, blanks and irrelevant columns | gradient-boosted trees | they need no distance between rows |
# | there are millions of rows | a linear model, or trees | support vectors multiply with the rows, and slow every prediction |
# | the inputs are raw images, sound or language | a pretrained network's features | distances between pixels say little, as lesson 9 found |
#
# Whatever you use, run a simple model beside it. If that does as well, prefer it.

# %% [markdown] nbgrader={"grade": false, "grade_id": "question_screening_report", "locked": true, "schema_version": 3, "solution": false, "task": false}
# ### In your own words
#
# A report describes 200 patients, of whom 10 have a disease, with 8,000 gene measurements each. "We kept the 30 genes that differ most between the ill and the healthy. We then cross-validated an SVM with 100 settings of $C$ and $\gamma$. The best was 96% accurate, so the test is ready for use."
#
# Give three separate reasons why that 96% does not support the conclusion, and say how you would put each right. Answer in five to seven sentences. *(3 points)*
#
# === BEGIN MARK SCHEME ===
#
# Each point needs both the fault and a remedy.
#
# - 1 point: the genes were picked using all the labels, so the held-out folds leaked. Pick them inside each fold.
#   - Feedback: Examines the order of the report's steps, and gives a remedy.
# - 1 point: the best of 100 cross-validated scores is too high. Use an untouched test set, or nested cross-validation.
#   - Feedback: Examines how the reported figure was chosen, and gives a remedy.
# - 1 point: calling everyone healthy already scores 95%. Report each class's recall, or the balanced accuracy.
#   - Feedback: Examines whether the measure suits these patients, and gives a remedy.
#
# === END MARK SCHEME ===

# %% [markdown] nbgrader={"grade": true, "grade_id": "written_screening_report", "locked": false, "points": 3, "schema_version": 3, "solution": true, "task": false}
# ### BEGIN SOLUTION
#
# The genes were picked with the labels of all 200 patients, so every held-out fold had already shaped the model, and among 8,000 genes even noise would look good. The picking belongs in the pipeline, to be redone inside each fold. Next, 96% is the best of 100 noisy scores, so it includes the winner's luck. The chosen model should be measured on patients who took no part in the search, by a test set or by nested cross-validation. Finally, calling everyone healthy is already 95% accurate, so the test may be missing 8 of the 10 ill patients. I would report each class's recall, which with only ten cases will still be very uncertain.
#
# ### END SOLUTION

# %% [markdown]
# ## Your own table
#
# Save your table as "CSV UTF-8", with a header and one row per case, and change the first three lines below. Put in `ignore` whatever a new case would not come with, or that only identifies a row. Our example is scikit-learn's wines, made untidy with semicolons, decimal commas and blanks. Its bottles are numbered class by class: a leak, if that column stayed in.

# %% tags=["experiment"]
from course_lib.data.example_table import example_csv
from course_lib.data.table import read_table

path = example_csv()  # or "my_table.csv", in this notebook's folder
label = "Cultivar"  # the column to predict
ignore = ["Bottle"]

table = read_table(path, label, ignore)
print(table)

# %% [markdown]
# Check that summary against what you know of the file: a category that is written as a number, such as a postcode, is taken for a quantity. The next cell fills blank numbers with the median, and turns each category into a column of 0s and 1s (*one-hot encoding*). Both are learned, so both are in the pipeline. `GridSearchCV` is our search, with the refit at its end. It assumes that rows are independent, and takes minutes once there are several thousand.

# %% tags=["experiment"]
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.preprocessing import OneHotEncoder

rows, test_rows, labels, test_labels = train_test_split(
    table.X, table.y, test_size=0.25, stratify=table.y, random_state=0
)
fill_blanks = SimpleImputer(strategy="median", keep_empty_features=True)
prepare = make_column_transformer(
    (make_pipeline(fill_blanks, StandardScaler()), table.numeric),
    (OneHotEncoder(handle_unknown="ignore", sparse_output=False), table.text),
)
widths = np.array([0.01, 0.1, 1, 10]) / len(table.names)
penalties = {"logisticregression__C": [0.1, 1, 10]}
if "alpha" in LogisticRegression().get_params():  # from scikit-learn 1.10 on, alpha is 1 / C
    penalties = {"logisticregression__alpha": [10, 1, 0.1]}
candidates = {
    "logistic regression": (
        LogisticRegression(class_weight="balanced", solver="newton-cg"),
        penalties,
    ),
    "SVM": (SVC(class_weight="balanced"), {"svc__C": [0.1, 1, 10, 100], "svc__gamma": widths}),
}
searches = {}
for name, (model, grid) in candidates.items():
    search = GridSearchCV(make_pipeline(prepare, model), grid, scoring="balanced_accuracy")
    searches[name] = search.fit(rows, labels)
    called = search.predict(test_rows)
    print(f"{name}: balanced accuracy {search.best_score_:.0%} in the search. On the test rows:")
    for kind in np.unique(labels):
        own = test_labels == kind
        print(f"  {np.sum(called[own] == kind)} of {np.sum(own)} right in class {kind}")


# %% [markdown]
# Report the test counts, and what you tried. On the wines, the two models are too close for 45 test rows to part them, so the simpler one would do. The fitted SVM is `searches["SVM"]`, and its settings are in `best_params_`. If one lies at an edge of the grid, with the score still climbing, widen the grid.
#
# ## Summary
#
# - Lock away a test set first. Standardise, and fit every step that learns inside the folds.
# - Cross-validation chooses the settings. Its best score is too high to report.
# - With a rare class, look at each class's recall, and give each class its own cap.
# - Many classes are handled by duels. Probabilities come from a sigmoid, fitted to held-out scores.
# - Landmarks turn a kernel into a few features for a linear machine.
#
# | here | in scikit-learn | usually called |
# |---|---|---|
# | standardising | `StandardScaler` | standardisation, z-scores |
# | `deal_folds` | `StratifiedKFold` | stratified $k$-fold cross-validation |
# | `held_out_scores` | `cross_val_predict` | out-of-fold decision values |
# | a leak | prevented by `Pipeline` | data leakage |
# | the winner's luck | in `GridSearchCV.best_score_` | selection bias, the winner's curse |
# | recall | `recall_score` | sensitivity for $+1$, specificity for $-1$ |
# | `class_caps`, $C_i$ | `class_weight="balanced"` | class weights, a cost-sensitive SVM |
# | duels; against the rest | `SVC`; `OneVsRestClassifier` | one-vs-one (OvO); one-vs-rest (OvR), one-vs-all |
# | `knock_out` | | decision DAG, DAGSVM |
# | $A$, $B$ | `CalibratedClassifierCV` | Platt scaling; his $A$ and $B$ have the opposite signs |
# | landmarks | `Nystroem` | Nyström method, a low-rank approximation |
#
# One lesson remains, in which the label is a quantity and the street becomes a tube.

# %% [markdown]
# ## Challenge
#
# *The formula for this one is not on the page. It counts only if your instructor has given it points.*
#
# A small table cannot spare a test set, and the search's own best score is too high. Yet this lesson's rule offers a way out. Choosing a setting is learning from data, just as fitting a scaler is. So treat the whole recipe, "search by cross-validation, then refit the winner", as one model, and cross-validate *that*. This is **nested cross-validation**.
#
# Work out which rows each step may see. To check your plan: with 5 folds and 3 settings, the plain way calls `train` 65 times, and changing the labels of one fold must never change that fold's predictions.

# %% nbgrader={"grade": false, "grade_id": "nested_predictions", "locked": false, "schema_version": 3, "solution": true, "task": false}
def nested_predictions(
    train: Callable, X: np.ndarray, y: np.ndarray, folds: np.ndarray, settings: list
) -> tuple[np.ndarray, list]:
    """Each row's label, from a search and a final fit that both did without its fold.

    train: `train(X, y, setting)` returns a function from (M, D) rows to their (M,) labels.
        It does its own scaling.
    X: (N, D) rows.
    y: (N,) labels.
    folds: (N,) each row's fold, from 0 to k - 1. None is empty, and k is at least 3.
        Make no new folds: a search cross-validates over those that it is allowed to see.
    settings: what to try. A search picks the one that gets the most held-out rows right,
        and in a tie the earliest.
    Returns (predicted, chosen): an (N,) array, and the setting used for each of the k folds.
    """

    ### BEGIN SOLUTION
    def rows_right(setting: object, allowed: np.ndarray) -> int:
        right = 0
        for inner in np.unique(folds[allowed]):
            held = folds == inner
            predict = train(X[allowed & ~held], y[allowed & ~held], setting)
            right += np.sum(predict(X[held]) == y[held])
        return right

    predicted, chosen = np.empty_like(y), []
    for outer in np.unique(folds):
        rest = folds != outer
        results = [rows_right(setting, rest) for setting in settings]
        best = settings[np.argmax(results)]
        predicted[~rest] = train(X[rest], y[rest], best)(X[~rest])
        chosen.append(best)
    return predicted, chosen
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_nested_predictions", "locked": true, "points": 0, "schema_version": 3, "solution": false, "task": false}
check("nested_predictions")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("nested_predictions")
### END HIDDEN TESTS

# %% tags=["experiment"]
def train_on_column(X, y, column):
    machine = SVC().fit(X[:, [column]], y)
    return lambda Z: machine.predict(Z[:, [column]])


if ready("nested_predictions"):
    static, tosses = np.random.default_rng(0).normal(size=(60, 30)), np.tile([1, -1], 30)
    alone = [accuracy(cv_scores(SVC(), column[:, None], tosses), tosses) for column in static.T]
    nested, columns = nested_predictions(
        train_on_column, static, tosses, np.arange(60) // 12, list(range(30))
    )
    print(f"the search's best score  {max(alone):.0%}")
    print(f"nested                   {np.mean(np.ravel(nested) == tosses):.0%}")
    print("columns chosen:", np.ravel(columns).astype(int))

# %% [markdown]
# Here the table is noise once more, and the setting is which of 30 columns to use. The search claims 63% for foretelling a coin, and nesting brings that back to about a half. Notice that the folds cannot agree on a column. The nested figure judges the recipe, and not any one setting. To get the model that you will use, run the recipe once more on all the rows.

# %% tags=["experiment"]
score_card("11_in_practice")

# %% [markdown]
# ## Further reading
#
# - C.-W. Hsu, C.-C. Chang and C.-J. Lin, "A practical guide to support vector classification", 2003. Scaling and grid search, by the authors of LIBSVM, which runs inside `SVC`.
# - T. Hastie, R. Tibshirani and J. Friedman, *The Elements of Statistical Learning*, second edition, Springer, 2009, section 7.10.2. The wrong and the right way to cross-validate, with an experiment like our leak.
# - G. Cawley and N. Talbot, "On over-fitting in model selection and subsequent selection bias in performance evaluation", *Journal of Machine Learning Research* 11, 2010. The winner's luck, and nested cross-validation.
# - J. Platt, "Probabilistic outputs for support vector machines and comparisons to regularized likelihood methods", in *Advances in Large Margin Classifiers*, MIT Press, 1999. The sigmoid and its targets.
# - J. Platt, N. Cristianini and J. Shawe-Taylor, "Large margin DAGs for multiclass classification", NIPS 12, 2000. The knock-out.
# - C. Williams and M. Seeger, "Using the Nyström method to speed up kernel machines", NIPS 13, 2001. The landmarks.
# - The tumours were measured by W. Wolberg, W. N. Street and O. Mangasarian. Each data set's `DESCR` gives its source: try `print(diabetes.DESCR)`.
