//! The record of a step. It is declared once, for the JSON trace, for serde and for every binding.

use kennel_ir::{
    Action, Ending, EventName, Field, Fields, NoLessonReason, Power, StateId, Symbol, Tick, Weight,
};
use serde::ser::{Serialize, SerializeMap, Serializer};

/// A step that speaks in names, and so needs no [`Repertoire`](kennel_pack::Repertoire) beside it. A
/// [`RecordMaker`](crate::RecordMaker) makes them. It serialises as its line of the JSON trace.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// When.
    pub tick: Tick,
    /// What.
    pub kind: RecordKind,
}

/// What stands under one key of a [`Record`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RecordValue<'a> {
    /// Nothing.
    Null,
    /// True or false.
    Flag(bool),
    /// A whole number.
    Count(u64),
    /// A number of percent.
    Weight(Weight),
    /// One of kennel's own words, which never needs escaping.
    Word(&'static str),
    /// A name from a file, a pack or a log.
    Name(Symbol),
    /// Numbers by name.
    Numbers(&'a [Field]),
    /// A list or a table from a manifest.
    Json(&'a serde_json::Value),
}

/// A field's name is its key. One that is marked `[optional]` is left out while it is `None` or false.
macro_rules! records {
    ($($(#[doc = $doc:literal])* $kind:ident = $word:literal {
        $($(#[doc = $key_doc:literal])* $key:ident: $type:ty $([$optional:ident])?;)*
    })*) => {
        /// What a [`Record`] says. Each field is the JSON key of the same name.
        #[derive(Clone, Debug, PartialEq)]
        pub enum RecordKind {$(
            $(#[doc = $doc])*
            $kind { $($(#[doc = $key_doc])* $key: $type),* },
        )*}

        /// Numbers the kinds as [`Record::TYPES`] has them.
        enum KindIndex { $($kind),* }

        impl Record {
            /// Each `type`, with the keys that may follow `type` and `tick`.
            pub const TYPES: &[(&str, &[&str])] = &[$(($word, &[$(stringify!($key)),*])),*];

            #[cfg(feature = "schema")]
            pub(super) const DECLARED: &[super::schema::DeclaredKind] = &[$(
                super::schema::DeclaredKind {
                    name: stringify!($kind),
                    word: $word,
                    doc: concat!($($doc),*),
                    keys: &[$(super::schema::DeclaredKey {
                        name: stringify!($key),
                        doc: concat!($($key_doc),*),
                        is_optional: !stringify!($($optional)?).is_empty(),
                        schema: <$type as super::schema::Described>::schema,
                    }),*],
                }
            ),*];

            /// Its place in [`TYPES`](Self::TYPES).
            pub fn type_index(&self) -> usize {
                match self.kind { $(RecordKind::$kind { .. } => KindIndex::$kind as usize),* }
            }

            /// Hands over a value for each of its keys in [`TYPES`](Self::TYPES); `None` for one that
            /// is left out. A binding so needs to look no key up.
            pub fn values<'a>(&'a self, mut take: impl FnMut(Option<RecordValue<'a>>)) {
                match &self.kind {$(
                    RecordKind::$kind { $($key),* } => {
                        $(take((true $(&& $optional($key.value()))?).then(|| $key.value()));)*
                    }
                )*}
            }

            /// Hands over each key with its value, beginning with `type` and `tick`.
            #[inline(always)]
            pub fn entries<'a>(&'a self, mut take: impl FnMut(&'static str, RecordValue<'a>)) {
                match &self.kind {$(
                    RecordKind::$kind { $($key),* } => {
                        take("type", RecordValue::Word($word));
                        take("tick", RecordValue::Count(self.tick.0));
                        $(if true $(&& $optional($key.value()))? {
                            take(stringify!($key), $key.value());
                        })*
                    }
                )*}
            }
        }
    };
}

#[inline(always)]
fn optional(value: RecordValue<'_>) -> bool {
    !matches!(value, RecordValue::Null | RecordValue::Flag(false))
}

records! {
    /// A pattern fired.
    Transition = "transition" {
        /// The event that it answered.
        event: EventName;
        /// That event's fields.
        fields: Fields;
        /// The file that moved.
        file: Symbol;
        /// The state left.
        from: StateId;
        /// The state entered.
        to: StateId;
        /// The name of the state left, if it has one.
        from_name: Option<Symbol> [optional];
        /// The name of the state entered, if it has one.
        to_name: Option<Symbol> [optional];
        /// The arc's action.
        action: Option<Action>;
        /// How long the action lasts; 0 without one.
        ticks: u32;
        /// How long the body changes posture before the action begins.
        lead_ticks: u32;
        /// The arc's line in its file.
        line: u32;
        /// The arc's weight, in a choice.
        weight: Option<Weight> [optional];
        /// The sum of the choice's weights.
        total: Option<Weight> [optional];
        /// Where the generator landed.
        roll: Option<Weight> [optional];
        /// Whether the choice was forced.
        forced: bool [optional];
        /// Whether the event was a level that already held.
        held: bool [optional];
        /// The `system(N)` that the event matched through a binding.
        matched: Option<EventName> [optional];
        /// Whether the action did not get the body.
        suppressed: bool [optional];
        /// The file that had the body.
        by: Option<Symbol> [optional];
        /// The posture that was out of reach.
        needs: Option<EventName> [optional];
    }
    /// No file handled an event.
    Ignored = "ignored" {
        /// The event.
        event: EventName;
        /// The dog's state, if it was stopped.
        power: Option<Power> [optional];
    }
    /// A touch moved a weight.
    Learn = "learn" {
        /// The touch.
        event: EventName;
        /// The file of the arc.
        file: Symbol;
        /// The arc's action.
        action: Action;
        /// Its weight before.
        before: Weight;
        /// Its weight after.
        after: Weight;
        /// The event whose own weights these are, in a pattern such as `if WORD(*)`.
        word: Option<EventName> [optional];
        /// Whether the arc was not drawn, but its action was brought about just after the cue.
        lured: bool [optional];
    }
    /// A touch taught nothing.
    NoLesson = "no_lesson" {
        /// The touch.
        event: EventName;
        /// The file that played the action.
        file: Option<Symbol> [optional];
        /// The action that it was nearest to.
        action: Option<Action> [optional];
        /// Why.
        reason: NoLessonReason;
    }
    /// An action really starts, after any change of posture.
    ActionBegin = "action_begin" {
        /// The file that played it.
        file: Symbol;
        /// The action.
        action: Action;
        /// How long until it ends by itself.
        ticks: u32;
        /// Whether it takes the body. One that does not ends at once.
        body: bool;
        /// Whether it waits for `finish`.
        waits_for_host: bool;
        /// What `finish` calls it. It counts the actions of the pet's life.
        id: u64;
        /// Its `tags` in the manifest.
        tags: Tags;
        /// Its `data` in the manifest.
        data: Option<Data> [optional];
    }
    /// An arc of several actions goes on to its next.
    NextAction = "next_action" {
        /// The file that plays it.
        file: Symbol;
        /// The action.
        action: Action;
        /// Whether it did not get the body, so that the rest is dropped.
        suppressed: bool [optional];
    }
    /// The arc that was just taken has set values.
    Set = "set" {
        /// The file of the arc.
        file: Symbol;
        /// The arc's line.
        line: u32;
        /// What each of them is now.
        values: Fields;
    }
    /// An expression gave no finite number.
    NotFinite = "not_finite" {
        /// The file that has it.
        file: Symbol;
        /// Its line there.
        line: u32;
        /// The expression.
        expression: Symbol;
        /// The value that it was to set. Without one, a comparison was false.
        name: Option<Symbol> [optional];
    }
    /// An action is over.
    ActionEnd = "action_end" {
        /// The file that played it.
        file: Symbol;
        /// The action.
        action: Action;
        /// How.
        ending: Ending;
    }
    /// The body starts to move to the next posture.
    PostureBegin = "posture_begin" {
        /// Where it is.
        from: EventName;
        /// Where it is going.
        to: EventName;
        /// How long that takes.
        ticks: u32;
    }
    /// The posture changed.
    Posture = "posture" {
        /// Before.
        from: EventName;
        /// After.
        to: EventName;
    }
    /// The body or the battery raised an event.
    Raised = "raised" {
        /// The event.
        event: EventName;
    }
    /// An event or an action moved the mood.
    Mood = "mood" {
        /// The points gained or lost, by the gauges that moved.
        changes: Vec<Field>;
        /// Every gauge after the change.
        gauges: Vec<Field>;
    }
    /// The dog changed mode.
    Mode = "mode" {
        /// Before.
        from: Symbol;
        /// After.
        to: Symbol;
    }
    /// A file went back to its first state.
    Restart = "restart" {
        /// The file.
        file: Symbol;
        /// Where it was.
        from: StateId;
        /// That state's name, if it has one.
        from_name: Option<Symbol> [optional];
    }
    /// The dog was paused, resumed, switched off or rebooted.
    Power = "power" {
        /// Its state now.
        to: Power;
        /// Whether this was a reboot.
        reboot: bool;
    }
    /// The personality changed.
    Evolve = "evolve" {
        /// Before.
        from: Symbol;
        /// After.
        to: Symbol;
        /// Whether the dog grew up.
        new_stage: bool;
    }
}

/// An action's tags, as a list of strings.
#[derive(Clone, Debug, PartialEq)]
pub struct Tags(pub serde_json::Value);

/// An action's table for its host.
#[derive(Clone, Debug, PartialEq)]
pub struct Data(pub std::sync::Arc<serde_json::Value>);

trait Entry {
    fn value(&self) -> RecordValue<'_>;
}

macro_rules! entries {
    ($($type:ty => |$it:ident| $variant:ident($value:expr);)*) => {$(
        impl Entry for $type {
            #[inline(always)]
            fn value(&self) -> RecordValue<'_> {
                let $it = self;
                RecordValue::$variant($value)
            }
        }
    )*};
}

entries! {
    bool => |it| Flag(*it);
    u32 => |it| Count((*it).into());
    u64 => |it| Count(*it);
    Tags => |it| Json(&it.0);
    Data => |it| Json(&it.0);
    StateId => |it| Count(it.0.into());
    Weight => |it| Weight(*it);
    Ending => |it| Word((*it).into());
    NoLessonReason => |it| Word((*it).into());
    Power => |it| Word((*it).into());
    Symbol => |it| Name(*it);
    Action => |it| Name(it.0);
    EventName => |it| Name(it.symbol());
    Fields => |it| Numbers(it);
    Vec<Field> => |it| Numbers(it);
}

impl<T: Entry> Entry for Option<T> {
    #[inline(always)]
    fn value(&self) -> RecordValue<'_> {
        self.as_ref().map_or(RecordValue::Null, T::value)
    }
}

impl RecordValue<'_> {
    /// A finite number as the trace writes it.
    pub fn number(number: f64) -> serde_json::Number {
        let whole = Self::whole(number).map(serde_json::Number::from);
        whole.or_else(|| serde_json::Number::from_f64(number)).unwrap_or(0.into())
    }

    /// A field's value as an integer, if it is one. The trace writes `3`, and not `3.0`.
    pub fn whole(number: f64) -> Option<i64> {
        (number.fract() == 0.0 && number.abs() < 1e15).then_some(number as i64)
    }
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut entries = Vec::new();
        self.entries(|key, value| entries.push((key, value)));
        serializer.collect_map(entries)
    }
}

impl Serialize for RecordValue<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Null => serializer.serialize_none(),
            Self::Flag(flag) => flag.serialize(serializer),
            Self::Count(count) => count.serialize(serializer),
            Self::Weight(weight) => weight.serialize(serializer),
            Self::Word(word) => word.serialize(serializer),
            Self::Name(name) => name.serialize(serializer),
            Self::Json(json) => json.serialize(serializer),
            Self::Numbers(fields) => {
                let mut map = serializer.serialize_map(Some(fields.len()))?;
                fields.iter().try_for_each(|Field { name, value }| match Self::whole(*value) {
                    Some(whole) => map.serialize_entry(name, &whole),
                    None => map.serialize_entry(name, value),
                })?;
                map.end()
            }
        }
    }
}
