//! The automatic choice: which recipes to try, in what order, and when to give one up.

use sparsely_core::solvers::Reason;

use super::choice::{Choice, Recipe};
use super::costs::{Costs, Factor, History};
use super::options::{Method, PreconditionerKind as Kind, SolverOptions};
use crate::Error;
use crate::analysis::ordering::breadth_first::Extent;
use crate::solvers::system::{Signs, Survey};

/// Work that a plan may ask for. Neither is done unless the choice depends on it.
pub(super) trait Analyse {
    fn extent(&mut self) -> Result<Extent, Error>;

    /// The factor that `method` would make.
    fn factor(&mut self, method: Method) -> Factor;
}

#[derive(Debug)]
pub(super) struct Plan {
    pub(super) choice: Choice,
    /// What is left to try, from the last to the next.
    fallbacks: Vec<Recipe>,
    /// Known only if there was a choice to make.
    pub(super) costs: Option<Costs>,
    /// The cost of the first factorisation among the fallbacks, once it is analysed.
    direct: Option<f64>,
}

impl Plan {
    pub(super) fn new(
        options: SolverOptions,
        survey: &Survey,
        analyse: &mut dyn Analyse,
    ) -> Result<Self, Error> {
        let SolverOptions { method, preconditioner, .. } = options;
        check(options, survey)?;
        let is_free = method == Method::Auto && preconditioner == Kind::Auto;
        let only = |method, reason: &str| Ok(Self::of(vec![plain(method)], reason.into(), None));
        if method.factors() || matches!(method, Method::Lsqr | Method::Substitution) {
            return only(method, "it was asked for");
        } else if survey.shape.0 != survey.shape.1 {
            return only(Method::Lsqr, "A is not square");
        } else if is_free && survey.triangle.is_some() {
            return only(Method::Substitution, "A is triangular");
        }

        let costs = Costs::new(survey, analyse.extent()?, options.expected_solves);
        let (iterative, kind) = (iterative(options, survey, &costs), describe(survey));
        if !is_free {
            let was_asked = method != Method::Auto && preconditioner != Kind::Auto;
            let reason = if was_asked { "it was asked for".into() } else { format!("A is {kind}") };
            return Ok(Self::of(iterative, reason, Some(costs)));
        }
        let direct: Vec<_> = match (survey.is_hermitian(), survey.signs) {
            (true, Signs::Positive) => {
                [Method::Cholesky, Method::Ldlt, Method::Lu].map(plain).into()
            }
            (true, _) => [Method::Ldlt, Method::Lu].map(plain).into(),
            (false, _) => vec![plain(Method::Lu)],
        };
        // Without a positive diagonal there is no preconditioner to count on.
        let is_awkward = survey.signs != Signs::Positive;
        let limit = costs.iterative() * if is_awkward { 20.0 } else { 1.0 };
        if !is_awkward && !costs.is_small() && costs.direct_guess() > limit {
            let Extent { depth, width } = costs.extent;
            let reason = format!("A is {kind}, and its graph is {depth} deep and {width} wide");
            return Ok(Self::of([iterative, direct].concat(), reason, Some(costs)));
        }
        let factor = analyse.factor(direct[0].method);
        let (cost, size) = (costs.direct(factor), format!("{:.1e} flops", factor.flops));
        let size = if factor.fits { &size } else { "more than the memory budget" };
        let recipes = if cost <= limit { [direct, iterative] } else { [iterative, direct] };
        let plan = Self::of(
            recipes.concat(),
            format!("A is {kind}, and its factors take {size}"),
            Some(costs),
        );
        Ok(Self { direct: Some(cost), ..plan })
    }

    fn of(mut recipes: Vec<Recipe>, reason: String, costs: Option<Costs>) -> Self {
        let choice = Choice {
            recipe: recipes.remove(0),
            reason,
            abandoned: Vec::new(),
            dependent_column: None,
        };
        recipes.reverse();
        Self { choice, fallbacks: recipes, costs, direct: None }
    }

    pub(super) fn has_fallback(&self) -> bool {
        !self.fallbacks.is_empty()
    }

    /// Moves on to the next recipe that is worth trying, if there is one. There is a `reason` if the
    /// last one failed while solving, and not while it was set up.
    pub(super) fn fall_back(&mut self, cause: String, reason: Option<Reason>) -> bool {
        let (failed, has_run) = (self.choice.recipe, reason.is_some());
        self.fallbacks.retain(|recipe| match reason {
            // Only pivoting could do better than factors that exist.
            Some(_) if failed.method.factors() => recipe.method == Method::Lu,
            Some(Reason::IndefiniteMatrix) => {
                !matches!(recipe.method, Method::Cg | Method::Cholesky)
            }
            _ => true,
        });
        let direct = self.direct.or(self.costs.map(|costs| costs.direct_guess()));
        let is_dearer = |recipe: &Recipe| {
            let cost = self.costs.map(|costs| costs.second_try(*recipe));
            !recipe.method.factors() && direct.is_some_and(f64::is_finite) && cost > direct
        };
        // What costs more than a factorisation waits in case that is refused.
        if has_run && self.fallbacks.iter().any(|recipe| recipe.method.factors()) {
            self.fallbacks.sort_by_key(|recipe| !is_dearer(recipe));
        }
        let Some(next) = self.fallbacks.pop() else { return false };
        self.choice.abandoned.push((failed, cause));
        self.choice.recipe = next;
        true
    }

    /// Whether the iterations that are left will cost more than a fresh start with a fallback.
    ///
    /// Early rates mislead, so a recipe first gets a third of what that start would cost, up to a limit.
    pub(super) fn is_too_slow(&mut self, history: &History, analyse: &mut dyn Analyse) -> bool {
        let Some(costs) = self.costs else { return false };
        let each = costs.iteration(self.choice.recipe);
        let passes = |cost: f64| {
            let spent = each * history.len() as f64;
            let has_had_time = 3.0 * spent > cost.min(30.0 * costs.iterative());
            history.len() >= 20 && has_had_time && each * history.remaining() > cost
        };
        let others = self.fallbacks.iter().map(|&recipe| costs.second_try(recipe));
        let iterative = others.fold(f64::INFINITY, f64::min);
        let Some(direct) = self.fallbacks.iter().rfind(|recipe| recipe.method.factors()) else {
            return passes(iterative);
        };
        // The guess can be far too high, as for a tree, so it does not put the analysis off for long.
        let guess = costs.direct_guess().clamp(costs.iterative(), 10.0 * costs.iterative());
        if self.direct.is_none() && guess <= iterative && passes(guess) {
            self.direct = Some(costs.direct(analyse.factor(direct.method)));
        }
        passes(iterative.min(self.direct.unwrap_or(f64::INFINITY)))
    }
}

fn plain(method: Method) -> Recipe {
    Recipe { method, preconditioner: Kind::None }
}

/// Refuses options that contradict each other, or the matrix.
fn check(
    SolverOptions { method, preconditioner, .. }: SolverOptions,
    survey: &Survey,
) -> Result<(), Error> {
    let is_preconditioned = !matches!(preconditioner, Kind::Auto | Kind::None);
    let takes_none = method.factors() || matches!(method, Method::Lsqr | Method::Substitution);
    if is_preconditioned && takes_none {
        return Err(Error::Unsupported { what: preconditioner.as_str(), with: method.as_str() });
    }
    if survey.shape.0 != survey.shape.1
        && (is_preconditioned || !matches!(method, Method::Auto | Method::Lsqr))
    {
        return Err(Error::NotSquare);
    }
    let needs_symmetry = preconditioner == Kind::Ic0
        || matches!(method, Method::Cg | Method::Minres | Method::Ldlt | Method::Cholesky);
    match survey.asymmetry {
        Some((row, col)) if needs_symmetry => Err(Error::NotHermitian { row, col }),
        _ if method == Method::Substitution && survey.triangle.is_none() => {
            Err(Error::BothTriangles)
        }
        _ => Ok(()),
    }
}

/// The Krylov methods that the options allow, the most promising first.
fn iterative(options: SolverOptions, survey: &Survey, costs: &Costs) -> Vec<Recipe> {
    let is_positive = survey.signs == Signs::Positive;
    let methods = match options.method {
        Method::Auto if !survey.is_hermitian() || options.preconditioner == Kind::Ilu0 => {
            vec![Method::Bicgstab, Method::Gmres]
        }
        Method::Auto if is_positive => vec![Method::Cg, Method::Minres],
        Method::Auto => vec![Method::Minres],
        method => vec![method],
    };
    let mut recipes = Vec::new();
    for method in methods {
        let incomplete = if method == Method::Cg { Kind::Ic0 } else { Kind::Ilu0 };
        let kinds = match options.preconditioner {
            Kind::Auto if survey.signs == Signs::Gaps => vec![Kind::None],
            Kind::Auto if method == Method::Minres => vec![Kind::Jacobi],
            Kind::Auto if !is_positive || !recipes.is_empty() => vec![incomplete, Kind::Jacobi],
            Kind::Auto if costs.is_deep() => vec![Kind::Amg, incomplete, Kind::Jacobi],
            Kind::Auto => vec![incomplete, Kind::Amg, Kind::Jacobi],
            kind => vec![kind],
        };
        recipes.extend(kinds.into_iter().map(|preconditioner| Recipe { method, preconditioner }));
    }
    recipes
}

fn describe(survey: &Survey) -> String {
    let symmetry = if survey.is_hermitian() { "symmetric" } else { "unsymmetric" };
    let diagonal = match survey.signs {
        Signs::Positive | Signs::Negative => "a diagonal of one sign",
        Signs::Mixed => "a diagonal of both signs",
        Signs::Gaps => "zeros on its diagonal",
    };
    format!("{symmetry} with {diagonal}")
}
