//! Disjoint sets of vertices, for finding cycles and components and for contracting edges.

pub struct Partition {
    parents: Vec<usize>,
}

impl Partition {
    pub fn new(size: usize) -> Self {
        Self { parents: (0..size).collect() }
    }

    pub fn leader(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    /// Joins two sets under the leader of the first; false if they were one already.
    pub fn join(&mut self, first: usize, second: usize) -> bool {
        let (first, second) = (self.leader(first), self.leader(second));
        self.parents[second] = first;
        first != second
    }
}
