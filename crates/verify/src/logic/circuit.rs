//! Gates and two's-complement numbers, as clauses of a SAT solver.

use batsat::{BasicSolver, Lit, SolverInterface, lbool};
use rustc_hash::FxHashMap;
use std::time::Instant;

/// The lowest bit first, and the sign last.
pub(crate) type Number = Vec<Lit>;

pub(crate) struct Circuit {
    solver: BasicSolver,
    truth: Lit,
    gates: FxHashMap<Vec<Lit>, Lit>,
}

impl Circuit {
    pub(crate) fn new(deadline: Instant) -> Self {
        let mut solver = BasicSolver::default();
        solver.cb_mut().set_stop(move || Instant::now() > deadline);
        let truth = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![truth]);
        Self { solver, truth, gates: FxHashMap::default() }
    }

    pub(crate) fn constant(&self, value: bool) -> Lit {
        if value { self.truth } else { !self.truth }
    }

    pub(crate) fn input(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    pub(crate) fn require(&mut self, mut clause: Vec<Lit>) {
        if !clause.contains(&self.truth) {
            self.solver.add_clause_reuse(&mut clause);
        }
    }

    /// `None` if the time is up.
    pub(crate) fn solve(&mut self, assumed: &[Lit]) -> Option<bool> {
        Some(self.solver.solve_limited(assumed))
            .filter(|&result| result != lbool::UNDEF)
            .map(|result| result == lbool::TRUE)
    }

    pub(crate) fn value(&self, lit: Lit) -> bool {
        self.solver.value_lit(lit) == lbool::TRUE
    }

    pub(crate) fn all(&mut self, mut inputs: Vec<Lit>) -> Lit {
        inputs.retain(|&input| input != self.truth);
        inputs.sort_unstable();
        inputs.dedup();
        if inputs.contains(&!self.truth) || inputs.windows(2).any(|pair| pair[0] == !pair[1]) {
            return !self.truth;
        } else if inputs.len() < 2 {
            return inputs.pop().unwrap_or(self.truth);
        } else if let Some(&known) = self.gates.get(&inputs) {
            return known;
        }
        let output = self.input();
        inputs.iter().for_each(|&input| self.require(vec![!output, input]));
        self.require(inputs.iter().map(|&input| !input).chain([output]).collect());
        self.gates.insert(inputs, output);
        output
    }

    pub(crate) fn any(&mut self, inputs: Vec<Lit>) -> Lit {
        !self.all(inputs.into_iter().map(|input| !input).collect())
    }

    pub(crate) fn choose(&mut self, condition: Lit, yes: Lit, no: Lit) -> Lit {
        if yes == no {
            return yes;
        }
        let cases = vec![self.all(vec![condition, yes]), self.all(vec![!condition, no])];
        self.any(cases)
    }

    pub(crate) fn same(&mut self, a: Lit, b: Lit) -> Lit {
        self.choose(a, b, !b)
    }

    pub(crate) fn width(value: i128) -> usize {
        129 - (value ^ value >> 127).leading_zeros() as usize
    }

    pub(crate) fn number(&self, value: i128) -> Number {
        (0..Self::width(value)).map(|bit| self.constant(value >> bit & 1 == 1)).collect()
    }

    pub(crate) fn number_value(&self, number: &[Lit]) -> i128 {
        (0..128)
            .map(|bit| i128::from(self.value(Self::bit(number, bit))) << bit)
            .fold(0, |all, bit| all | bit)
    }

    pub(crate) fn bit(number: &[Lit], at: usize) -> Lit {
        number[at.min(number.len() - 1)]
    }

    pub(crate) fn equal(&mut self, a: &[Lit], b: &[Lit]) -> Lit {
        let bits = (0..a.len().max(b.len()))
            .map(|at| self.same(Self::bit(a, at), Self::bit(b, at)))
            .collect();
        self.all(bits)
    }

    /// Never overflows.
    pub(crate) fn add(&mut self, a: &[Lit], b: &[Lit], subtracts: bool) -> Number {
        let mut carry = self.constant(subtracts);
        let sum = |at| {
            let (a, b) =
                (Self::bit(a, at), if subtracts { !Self::bit(b, at) } else { Self::bit(b, at) });
            let agree = self.same(a, b);
            let sum = self.same(agree, carry);
            carry = self.choose(agree, a, carry);
            sum
        };
        (0..=a.len().max(b.len())).map(sum).collect()
    }

    pub(crate) fn at_most(&mut self, a: &[Lit], b: &[Lit]) -> Lit {
        !Self::bit(&self.add(b, a, true), usize::MAX)
    }

    pub(crate) fn multiply(&mut self, a: &[Lit], b: &[Lit]) -> Number {
        let mut product = self.number(0);
        for (at, &bit) in b.iter().enumerate() {
            let mut row = vec![self.constant(false); at];
            row.extend(a.iter().map(|&own| self.all(vec![own, bit])));
            product = self.add(&product, &row, at + 1 == b.len());
            product.truncate(a.len() + b.len());
        }
        product
    }
}
