//! Random exports, one after another, against a level that is built anew from each.

use super::Game;
use super::art::Model;

/// A linear congruential generator, so that a failure can be repeated from its seed.
struct Dice(u64);

impl Dice {
    fn roll(&mut self, sides: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % sides
    }

    fn edit(&mut self, mut model: Model, number: usize) -> Model {
        let mut any = || model.nodes[self.roll(model.nodes.len())].name.clone();
        let (node, other, name) = (any(), any(), format!("N{number}"));
        let at = [0; 3].map(|_| self.roll(5) as f64);
        let size = 10.0 + number as f32;
        let parent = if self.roll(4) == 0 { String::new() } else { other };
        let is_last_drawn = model.nodes.iter().all(|it| it.name == node || it.triangles.is_empty());
        match self.roll(10) {
            0 | 1 => model.part(&name, &parent, at, size),
            2 => {
                let above = model.node(&node).parent.replace(name.clone()).unwrap_or_default();
                model.group(&name, &above, at)
            }
            3 if !is_last_drawn => model.without(&node),
            4 => model.renamed(&node, &name),
            5 => {
                let mut ancestors = std::iter::successors(Some(parent.clone()), |name| {
                    model.nodes.iter().find(|it| it.name == *name)?.parent.clone()
                });
                let parent = (!parent.is_empty() && !ancestors.any(|it| it == node)).then_some(parent);
                model.with(&node, |it| it.parent = parent)
            }
            6 => model.with(&node, |it| it.triangles = [size, size + 0.5][..=number % 2].to_vec()),
            7 => model.painted([number as u8, 1, 2]).first(&node),
            _ => model.with(&node, |it| (it.at, it.turns) = (at, number as u8 % 4)),
        }
    }
}

#[test]
fn an_untuned_level_always_draws_the_newest_export() {
    let seeds = std::env::var("AWAKEN_SEEDS").map_or(8, |seeds| seeds.parse().unwrap());
    // The last three give the model's root another role in a rare way.
    for seed in (0..seeds).chain([30, 42, 153]) {
        let mut dice = Dice(seed);
        let mut model = Model::chest();
        let game = Game::with(&model);
        let mut story = format!("seed {seed}");
        for export in 0..6 {
            for edit in 0..=dice.roll(3) {
                model = dice.edit(model, export * 3 + edit);
            }
            model.export(&game.0, "art/thing");
            let run = game.run("reimport");
            let fresh = Game::with(&model);
            story += &format!("\n{:?}\n{:?}\n{}", fresh.paths(), game.paths(), run.stderr);
            assert!(run.status == Some(0) && game.drawn(None) == fresh.drawn(None), "{story}");
            assert!(game.paths().len() >= 2 * model.nodes.len(), "{story}");
            assert_eq!(game.project().assets().count(), fresh.project().assets().count(), "{story}");
        }
    }
}
