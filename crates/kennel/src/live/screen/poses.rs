//! The drawings of the dog's body. Its face goes at `e`, the left eye, and its tail at `t`.

use super::look::Pose;

impl Pose {
    /// The frames of its animation, each with its last line on the floor.
    pub(super) fn frames(self) -> &'static [&'static str] {
        match self {
            Self::Standing => &[STANDING],
            Self::Walking => &[STEPPING[0], STANDING, STEPPING[1], STANDING],
            Self::Sitting => &[SITTING],
            Self::Waving => &[WAVING[0], WAVING[0], WAVING[1], WAVING[1]],
            Self::Lying => &[LYING],
            Self::Docked => &[DOCKED],
            Self::Fallen => &FALLEN,
            Self::Lifted => &[LIFTED],
            Self::Limp => &[LIMP],
        }
    }
}

/// All that a low terminal has room for.
pub(super) const HEAD: &str = "
        ╭───────╮
        │ e     │
        │       │
        │       │
        ╰───────╯";
pub(super) const HEAD_HEIGHT: u16 = 5;

const STANDING: &str = "
    ╭───────╮
    │ e     │
    │       │           t
    │       ├───────────┴╮
    ╰─┬─────╯            │
      │ •                │
      │ ╭─╮ ╭──────╮ ╭─╮ │
     ╭╯ │╭╯ │     ╭╯ │╭╯ │
     ╰──╯╰──╯     ╰──╯╰──╯";

const STEPPING: [&str; 2] = [
    "
    ╭───────╮
    │ e     │
    │       │           t
    │       ├───────────┴╮
    ╰─┬─────╯            │
      │ •                │
      │ ╭─╮ ╭──────╮ ╭─╮ │
      ╰─╯╭╯ │     ╭╯ │ ╰─╯
         ╰──╯     ╰──╯",
    "
    ╭───────╮
    │ e     │
    │       │           t
    │       ├───────────┴╮
    ╰─┬─────╯            │
      │ •                │
      │ ╭─╮ ╭──────╮ ╭─╮ │
     ╭╯ │ ╰─╯      ╰─╯╭╯ │
     ╰──╯             ╰──╯",
];

const SITTING: &str = "
      ╭───────╮
      │ e     │
      │       │
      │       │
      ╰─┬─────┴──╮
        │ •      ╰──╮
        │ ╭─╮ ╷ ╭── ╰╮t
       ╭╯ │╭╯ │╭╯    ├╯
       ╰──╯╰──╯╰─────╯";

const WAVING: [&str; 2] = [
    "
      ╭───────╮
      │ e     │
      │       │
      │       │
  ╭──╮╰─┬─────┴──╮
  ╰╮ ╰──╯ •      ╰──╮
   ╰────────╮ ╷ ╭── ╰╮t
           ╭╯ │╭╯    ├╯
           ╰──╯╰─────╯",
    "
      ╭───────╮
      │ e     │
      │       │
      │       │
      ╰─┬─────┴──╮
  ╭─────╯ •      ╰──╮
  ╰─────────╮ ╷ ╭── ╰╮t
           ╭╯ │╭╯    ├╯
           ╰──╯╰─────╯",
];

const LYING: &str = "
    ╭───────╮
    │ e     │
    │       │  ╭───────╮
    │       ├──╯       ╰─╮t
  ╭─┴─┬───┬─┴─╮   ╭───   ├╯
  ╰───┴───┴───┴───┴──────╯";

const DOCKED: &str = "
    ╭───────╮
    │ e     │
    │       │           t
    │       ├───────────┴╮
    ╰─┬─────╯            │
      │ •                │
      │ ╭─╮ ╭──────╮ ╭─╮ │
      ╰─╯ ╰─╯ ▓▓▓▓ ╰─╯ ╰─╯
    ▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓";

const FALLEN: [&str; 2] = [
    "
              ╭──╮      ╭──╮
  ╭───────╮   ╰╮ │      ╰╮ │
  │ e     │    │ ╰───────╯ │
  │       │    │           │
  │       ├────╯ •         │
  ╰───────┴────────────────╯",
    "
               ╭──╮      ╭──╮
  ╭───────╮    │ ╭╯      │ ╭╯
  │ e     │    │ ╰───────╯ │
  │       │    │           │
  │       ├────╯ •         │
  ╰───────┴────────────────╯",
];

const LIFTED: &str = "
    ╭───────╮
    │ e     │           t
    │       │  ╭────────┴╮
    │       ├──╯         │
    ╰─┬─────╯            │
      │ ╭─╮ ╭──────╮ ╭─╮ │
      │ │ │ │      │ │ │ │
      ╰─╯ ╰─╯      ╰─╯ ╰─╯

        ░░░░░░░░░░░░░░░░";

const LIMP: &str = "
     ╭───────╮
     │ e     │
     │       │
     │       ├──────────╮
╭────┤       │          ╰───╮
╰────┴───────┴──────────────╯";
