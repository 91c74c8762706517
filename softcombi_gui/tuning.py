"""The tuned constants of the guided strategy and of its Gaussian process.

docs/method.md says why they are so. To try another value, pass `dataclasses.replace(TUNING, ...)` to
`propose_generation` or `fit_surrogate`. Limits that only bound time or memory stay beside the code that they bound.
"""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class LogNormal:
    """A log-normal prior."""

    median: float
    sd: float  # of the logarithm


class GroupPrior(NamedTuple):
    """The prior on the inverse squared lengthscales of one group of `models/gp/feature_groups.py`."""

    group: str
    relevance: float  # if every factor were in it, it would put typical recipes at a squared distance of twice this
    within_sd: float = 1.45  # of one factor's log weight about its group's


class Mutation(NamedTuple):
    """A random move, as `mutate` in `search/moves.py` takes it."""

    genes: int
    reach: float  # the longest step, as a share of the factor's range
    decades: float  # step sizes are spread over so many powers of ten


@dataclass(frozen=True)
class Tuning:
    """Variances are those of a standardised response. A "range" is that of the measured fitness."""

    # The kernel's prior. Presence and options have too little data to tell one factor from another by much.
    broad_kernel: tuple[GroupPrior, ...] = (
        GroupPrior("amount", 0.3),
        GroupPrior("root", 0.26),
        GroupPrior("presence", 0.07, within_sd=1.0),
        GroupPrior("periodic", 0.03),
        GroupPrior("property", 0.02),
        GroupPrior("structure", 0.04),
        GroupPrior("section", 0.36),
        GroupPrior("setting", 0.36),
        GroupPrior("option", 0.36, within_sd=1.0),
        GroupPrior("descriptor", 0.36),
        GroupPrior("name", 0.06),
        GroupPrior("fingerprint", 0.06),
        GroupPrior("metal", 0.06),
    )
    fine_kernel: tuple[GroupPrior, ...] = (
        GroupPrior("amount", 8.0),
        GroupPrior("section", 8.0),
        GroupPrior("setting", 8.0),
        GroupPrior("option", 8.0, within_sd=1.0),
    )
    group_sd: float = 1.0  # of a whole group's log weight
    broad_variance: LogNormal = LogNormal(3.0, 1.0)
    fine_variance: LogNormal = LogNormal(0.1, 1.2)
    noise_variance: LogNormal = LogNormal(0.01, 2.0)
    nuisance_variance: LogNormal = LogNormal(0.1, 2.0)  # of the linear effect of a covariate or of drift
    periodic_lengthscales: tuple[float, float] = (2.0, 4.0)  # periods and groups over which elements are alike

    # The prior mean. Most mixtures are poor, and there are too many to try out of optimism.
    prior_mean_offset: float = 2.3  # standard deviations from the mean result towards the bad side
    pinned_mean_variance: float = 0.01  # of the constant kernel when the offset is in force
    free_mean_variance: float = 1.0  # and otherwise

    # Hunches and related sources. A slope is in standard deviations of the results.
    hunch_slope: float = 0.3  # the prior mean, for one promising option
    hunch_slope_sd: float = 0.4
    related_slope: float = 0.4  # likewise, for one standard deviation of the pooled sources' results
    related_slope_sd: float = 0.7  # so wide that a reversed source is soon used in reverse
    source_slope_sd: float = 0.2  # of each source's own slope, about 0
    source_noise_variance: LogNormal = LogNormal(0.2, 1.0)  # it includes how the sources differ
    prior_knowledge_weight: float = 1.0  # against spread, in a first generation
    prior_knowledge_share: float = 0.33  # of its recipes; the rest ignore the prior, and so put it to the test

    # The output warp, in standard deviations of the response. It is all but linear unless the data insists.
    warp_pivot_sd: float = 0.8
    warp_median_width: float = 20.0
    warp_min_width: float = 0.15

    # The link. A logarithm towards the bad side flattens the best results, so the data must insist on it.
    bad_side_link_cost: float = 0.6  # in log likelihood for each result

    # Wild values. A radius is a squared distance under the fine kernel's prior, in which typical recipes are 16 apart.
    gross_gap: float = 2.0  # the gap that makes a value gross, in ranges of the others
    gross_gap_for_few: float = 60.0  # over (results - 2) ** 1.5, is added to that
    wild_share: float = 0.3  # of the range: a smaller miss of the neighbours' median is never wild
    wild_misses: float = 4.0  # nor is one below so many times the usual miss
    neighbour_radius: float = 1.0
    discovery_radius: float = 0.3  # a good result may be a narrow peak, so only closer neighbours can contradict it
    n_follow_ups: int = 3  # neighbours that are run to confirm a wild value on the good side
    follow_up_share: float = 0.17  # of a generation at most, but at least one

    # Data that covers less than this share of the space's variance understates the response's, which is made up for.
    least_coverage: float = 0.1

    # Failures. The latent function of the classifier is steep, because most edges of failure are sharp.
    failure_variance: LogNormal = LogNormal(300.0, 2.0)
    failure_fine_variance: LogNormal = LogNormal(0.3, 1.5)
    mishap_prior: tuple[float, float] = (0.1, 10.0)  # as if so many had happened in so many runs
    failure_budget: float = 0.08  # the share of a generation that may be expected to fail beyond an edge
    risk_decay: float = 4.5  # the natural log of how far the allowed risk falls over a generation that takes it all
    least_allowed_risk: float = 0.005  # of one pick
    most_allowed_risk: float = 0.5
    risk_penalty: float = 3000.0  # in log-EI, for each unit of risk above what is allowed

    # Fitting the hyperparameters.
    max_hyperparameter_rows: int = 256
    max_exact_rows: int = 600  # beyond it, the number of inducing points
    lbfgs_steps: int = 25
    lbfgs_tolerance: float = 0.03  # a gain in log probability that is not worth another step

    # Calibrating intervals. The first three give the factor before any interval has been checked.
    widening_with_many_results: float = 1.1
    widening_excess: float = 0.5  # added to that with no results
    widening_half_way: int = 100  # the results with which half as much is added
    widening_prior_weight: int = 8  # how many checked intervals that guess is worth
    widening_decay: float = 0.6  # what a generation's checks still count for, one generation later
    widening_bounds: tuple[float, float] = (0.5, 4.0)

    # The acquisition function.
    n_fantasies: int = 16
    n_front_fantasies: int = 48  # for a Pareto front, each with its own scalarisation
    fantasy_scale: float = 0.7  # fantasies stray this share of the posterior's spread, which favours good ground
    n_incumbents: int = 3  # results that may truly be the best, given the noise
    n_front_incumbents: int = 40
    linearisation_sds: float = 1.5  # over which the fitness is taken to be linear in a response
    reference_offset: float = 0.1  # how far the first incumbent lies below the worst result, as a share of the range
    least_target_miss: float = 1e-4  # as a share of the range; an exact hit would leave every recipe an EI of 0
    reference_quantile: float = 0.1  # of each objective's results: a front is of no use below it
    n_reference_results: int = 16  # the earliest, whose quantile is taken if it is lower

    # The margin that an improvement must exceed (ξ).
    margin_in_noise_sds: float = 3.0  # at the end of a batch; it starts at 0
    stall_threshold: float = 0.02  # a gain below this share of the range is no progress
    stall_margins: tuple[float, ...] = (0.0, 0.0, 0.25, 0.5)  # shares of the range, by stalled generations in a row

    # Maximising the acquisition function.
    max_exhaustive: int = 2500  # a space this small is scored whole
    n_random_starts: int = 700
    n_local_starts: int = 700  # mutations of the best results
    n_local_centres: int = 12
    local_mutations: tuple[Mutation, ...] = (Mutation(1, 0.5, 1.5), Mutation(3, 0.3, 1.0))
    n_searches: int = 3  # in one batch, since each pick changes the acquisition function
    n_fixed_column_starts: int = 100  # random recipes that keep a shared value or a sample
    short_search_divisor: int = 3  # a search with fixed columns has a third of the population and of the steps
    mutation_probability: float = 0.6
    mutation_decades: float = 1.5  # step sizes are spread over so many powers of ten
    annealing_temperature: float = 0.3  # in units of log-EI
    annealing_rate: float = 0.7

    # The first generation.
    n_herding_candidates: int = 800
    n_herding_references: int = 400  # random recipes that stand for the whole space
    # Beyond this mean variance inflation of the main effects, recipes are changed to separate them.
    most_variance_inflation: float = 5.0
    screening_variance_inflation: float = 1.5  # the same, for a generation with next to no runs to spare
    screening_spare_runs: int = 2


TUNING = Tuning()
