use fastrand::Rng;

/// The search's only random number generator, so one seed decides every draw.
pub(crate) struct Chance(Rng);

/// Lowers the odds of drawing from a short list, so that its few items do not crowd out everything else.
pub(crate) fn odds_for_few(odds: f32, count: usize) -> f32 {
    odds * count as f32 / (count as f32 + 2.0)
}

impl Chance {
    pub fn new(seed: u64) -> Self {
        Chance(Rng::with_seed(seed))
    }

    pub fn odds(&mut self, probability: f32) -> bool {
        self.0.f32() < probability
    }

    /// Draws a number from 0 to `count - 1`, or gives 0 if `count` is 0.
    pub fn below(&mut self, count: usize) -> usize {
        self.0.u32(..count.max(1) as u32) as usize
    }

    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        self.0.i64(low..=high)
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    /// Picks an item, and then keeps it with these odds.
    pub fn sometimes_pick<'a, T>(&mut self, items: &'a [T], odds: f32) -> Option<&'a T> {
        let item = self.pick(items)?;
        self.odds(odds).then_some(item)
    }

    pub fn of<T: Copy, const N: usize>(&mut self, items: [T; N]) -> T {
        items[self.below(N)]
    }

    /// Draws one of the items with equal odds, in one pass and without collecting them.
    pub fn among<T>(&mut self, items: impl Iterator<Item = T>) -> Option<T> {
        items.enumerate().fold(None, |kept, (seen, item)| if self.below(seen + 1) == 0 { Some(item) } else { kept })
    }

    /// An item drawn in proportion to its weight, or `None` if no item has any.
    pub fn weighted<'a, T>(&mut self, items: &'a [T], weight: impl Fn(&T) -> f32) -> Option<&'a T> {
        let mut left = items.iter().map(&weight).sum::<f32>() * self.0.f32();
        items.iter().find(|item| {
            left -= weight(item);
            left < 0.0
        })
    }

    /// The cheapest of a few items drawn at random.
    pub fn cheapest<'a, T>(&mut self, items: &'a [T], draws: usize, cost: impl Fn(&T) -> f32) -> Option<&'a T> {
        (0..draws).filter_map(|_| self.pick(items)).min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }
}
