//! Plans reach their targets, follow the data, and say why when they cannot.

use kennel_dog::Dog;
use kennel_ir::Tick;
use kennel_raise::{Plan, PlanError};

use crate::{dog, dog_of, pack_with, replayed};

fn plan(dog: &Dog, target: &str) -> Result<Plan, PlanError> {
    Plan::new(dog, target, Tick(4 * Tick::HOUR.0))
}

fn terms(plan: &Plan, leg: usize) -> Vec<String> {
    plan.legs()[leg].tasks.iter().map(|task| task.term.to_string()).collect()
}

/// Why not, and what is still possible.
fn refusal(dog: &Dog, target: &str) -> (String, String) {
    let Err(PlanError::OutOfReach(refusal)) = plan(dog, target) else {
        panic!("{target} is in reach")
    };
    (refusal.reason, Vec::from_iter(refusal.possible.iter().map(|name| name.name())).join(" "))
}

#[test]
fn every_personality_can_be_planned_on_each_model_that_has_it() {
    // Shorter stages leave less time for the same rules, and save the test several thousand hours.
    let pack = pack_with(&[
        "stages.newborn.limit.quality_ticks=1000",
        "stages.baby.limit.quality_ticks=30000",
        "stages.child.limit.quality_ticks=60000",
        "stages.youth.limit.quality_ticks=200000",
        "models.ers-110.limits.youth.quality_ticks=200000",
        "stages.child-a.limit.days=2",
        "stages.child-b.limit.days=2",
        "stages.youth-a.limit.days=3",
        "stages.youth-b.limit.days=3",
    ]);
    let mut plans = 0;
    for model in pack.rules().models() {
        let newborn = dog_of(&pack, model.name.name());
        for target in model.personalities() {
            let plan = plan(&newborn, target.name()).unwrap();
            assert_eq!(plan.proof().dog.growth().unwrap().personality(), target, "{}", model.name);
            plans += 1;
        }
    }
    assert_eq!(plans, 3 * 11 + 18);
}

#[test]
fn a_plan_s_log_reaches_its_target_and_other_seeds_do_too() {
    for (words, target) in [
        ("ers-111a", "bad-boy"),
        ("ers-110 lazy-boy", "rumble-cat"),
        ("ers-210 adult-3", "adult-4"),
    ] {
        let plan = plan(&dog(words), target).unwrap();
        assert_eq!(
            replayed(dog(words), &plan.proof().log).growth().unwrap().personality().name(),
            target
        );
        assert_eq!(plan.success(2, || {}).count, 2, "{target}");
    }
}

#[test]
fn what_to_avoid_depends_on_the_model_and_on_what_has_happened() {
    for (words, avoid) in [
        ("ers-111a baby", "G_LIFT <= 0"),
        ("ers-111b baby", "G_DOSTOP <= 0"),
        ("ers-111a baby G_LIFT=1 G_DOSTOP=1 G_RISE=1", "G_BALL <= 0"),
    ] {
        assert_eq!(terms(&plan(&dog(words), "lazy-child").unwrap(), 0), [avoid]);
    }
}

#[test]
fn edited_rules_and_catalogues_give_other_plans() {
    let pack = pack_with(&[
        "rules.baby.becomes.rumble-child=['S_sound >= 4', 'G_BALL < 1']",
        "actions.SPEAK.counters=[]",
        "actions.STAY_SIT.counters=['S_sound']",
    ]);
    let plan = plan(&dog_of(&pack, "ers-110 baby"), "rumble-child").unwrap();
    assert_eq!(terms(&plan, 0), ["S_sound >= 4", "G_BALL < 1"]);
    assert_eq!(plan.legs()[0].tasks[0].cue.unwrap().name(), "SCMD_SIT");
}

#[test]
fn a_dog_far_behind_in_blue_is_left_alone_to_look() {
    let behind =
        |ticks: u32| dog(&format!("ers-111a bad-boy quality_ticks=3900000 G_UNFAV={ticks}"));
    let leg = plan(&behind(200_000), "lazy-dog").unwrap().legs()[0].clone();
    assert!(leg.daily_play < leg.daily_on);
    assert!(
        refusal(&behind(400_000), "lazy-dog")
            .0
            .contains("G_FAV > G_UNFAV, which can no longer come true")
    );
}

#[test]
fn a_target_out_of_reach_is_explained() {
    let sealed = "ers-111b baby G_BALL=1 G_RISE=1 G_DOSTOP=1 S_Skill=1";
    for (words, target, reason, possible) in [
        ("ers-111a lazy-boy", "rumble-dog", "only a good-boy", "lazy-cat rumble-cat"),
        ("ers-111a lazy-cat", "rumble-cat", "keeps its personality", ""),
        ("ers-210 adult-1", "baby-2", "no dog grows younger", "adult-2 adult-3 adult-4"),
        (
            "ers-110 lazy-boy quality_ticks=1999999",
            "rumble-cat",
            "only 0.1s of this stage",
            "lazy-cat",
        ),
        (
            sealed,
            "lazy-cat",
            "already met every term for rumble-child",
            "rumble-child bad-boy good-boy rumble-cat lazy-dog rumble-dog",
        ),
    ] {
        let refusal = refusal(&dog(words), target);
        assert!(refusal.0.contains(reason) && refusal.1 == possible, "{refusal:?}");
    }
    let no_dance = dog_of(&pack_with(&["actions.DANCE_STD.counters=[]"]), "ers-110 lazy-boy");
    assert!(refusal(&no_dance, "rumble-cat").0.contains("none of its actions feeds L_Skill"));
}
