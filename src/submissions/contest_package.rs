//! A contest package, as DOMjudge and the ICPC tools save it: a folder or a zip with an event feed or
//! a JSON file for each kind of object, and each attempt's sources in `submissions/ID/`.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use serde_json::Value;

use super::RosterError;
use super::catalog::Catalog;
use super::item::Item;
use super::log::Upload;
use super::placement::Placement;
use crate::files::archive::{self, is_zip};
use crate::report::{Author, Contest, Ranking};
use crate::text::text_file::read_bounded;
use crate::text::wording::{few, reason};
use crate::units::contest_time::{self, Moment};
use crate::units::limits::ByteSize;
use crate::units::local_time;

const FEEDS: [&str; 2] = ["event-feed.ndjson", "event-feed.json"];
const KINDS: [&str; 6] =
    ["contest", "problems", "teams", "submissions", "judgements", "judgement-types"];
const LARGEST_FILE: ByteSize = ByteSize::mib(1024);

/// The objects of each kind, by id, each with the count of those that came before it.
#[derive(Default)]
struct Objects(HashMap<&'static str, HashMap<String, (usize, Value)>>, usize);

pub fn is_at(top: &Path) -> bool {
    marks(|name| top.join(name).is_file())
}

fn marks(has: impl Fn(&str) -> bool) -> bool {
    FEEDS.into_iter().any(&has) || ["submissions.json", "teams.json"].into_iter().all(&has)
}

/// Reads `top` if it is a package. Of its `items`, only the attempts' files are kept.
pub fn read(
    top: &Path,
    items: &mut Vec<Item>,
    catalog: &Catalog,
    store: &Path,
) -> Result<Option<(Contest, Vec<Upload>)>, RosterError> {
    // A zip may hold the package's folder.
    let first = items.first().filter(|_| is_zip(top)).map(|item| item.parts[..1].to_vec());
    let has = |base: &[String], name: &str| {
        items.iter().any(|item| item.parts.strip_prefix(base).is_some_and(|rest| rest == [name]))
    };
    let Some(base) =
        [Some(Vec::new()), first].into_iter().flatten().find(|base| marks(|name| has(base, name)))
    else {
        return Ok(None);
    };
    let fail = |why: String| RosterError::Open(top.to_owned(), why);
    let mut folder = top.to_owned();
    if is_zip(top) {
        archive::unpack(top, &store.join("package")).map_err(|error| fail(error.to_string()))?;
        folder = store.join("package").join(base.concat());
    }
    let objects = Objects::read(&folder).map_err(fail)?;
    let above = [base, vec!["submissions".to_owned()]].concat();
    let (contest, uploads, unscored) = objects.attempts(catalog, &above).map_err(fail)?;
    let is_scored = |item: &Item| {
        let id = item.parts.strip_prefix(&*above).and_then(<[String]>::first);
        id.is_some_and(|id| unscored.binary_search(id).is_err())
    };
    items.retain(is_scored);
    Ok(Some((contest, uploads)))
}

impl Objects {
    /// A file of one kind beats the feed.
    fn read(folder: &Path) -> Result<Self, String> {
        let bytes = |name: &str| match folder.join(name) {
            path if path.exists() => read_bounded(&path, LARGEST_FILE)
                .map_err(|error| format!("{name}: {}", reason(&error))),
            _ => Ok(Vec::new()),
        };
        let values = |name: &str, each: &mut dyn FnMut(Value)| {
            let bytes = bytes(name)?;
            let mut all = serde_json::Deserializer::from_slice(&bytes).into_iter();
            all.try_for_each(|value| value.map(&mut *each))
                .map_err(|error| format!("{name} is not JSON ({error})"))
        };
        let mut objects = Self::default();
        if let Some(feed) = FEEDS.into_iter().find(|name| folder.join(name).exists()) {
            values(feed, &mut |mut event| {
                let name = event["type"].as_str().map(|name| name.replace("contests", "contest"));
                let Some(kind) = KINDS.into_iter().find(|kind| Some(*kind) == name.as_deref())
                else {
                    return;
                };
                if event["data"].is_null() || event["op"] == "delete" {
                    let id = text(&event["data"]["id"]).or(text(&event["id"])).unwrap_or_default();
                    objects.0.entry(kind).or_default().remove(&id);
                } else {
                    objects.add(kind, event["data"].take());
                }
            })?;
        }
        for kind in KINDS {
            values(&format!("{kind}.json"), &mut |value| objects.add(kind, value))?;
        }
        let yaml = bytes("contest.yaml")?;
        if !yaml.is_empty() && objects.all("contest").is_empty() {
            objects.add(
                "contest",
                serde_saphyr::from_slice(&yaml).map_err(|_| "contest.yaml is not YAML")?,
            );
        }
        Ok(objects)
    }

    /// An object may come again, and then the later one holds.
    fn add(&mut self, kind: &'static str, value: Value) {
        if let Value::Array(all) = value {
            return all.into_iter().for_each(|one| self.add(kind, one));
        }
        let id = text(&value["id"]).filter(|_| kind != "contest").unwrap_or_default();
        self.1 += 1;
        self.0.entry(kind).or_default().entry(id).or_insert((self.1, Value::Null)).1 = value;
    }

    /// In the order in which they first came.
    fn all(&self, kind: &str) -> Vec<&Value> {
        let all: BTreeMap<_, _> = self
            .0
            .get(kind)
            .into_iter()
            .flat_map(HashMap::values)
            .map(|(at, value)| (at, value))
            .collect();
        all.into_values().collect()
    }

    fn one(&self, kind: &str, id: &Value) -> Option<&Value> {
        self.0.get(kind)?.get(&text(id)?).map(|(_, value)| value)
    }

    /// Returns the rules, the attempts, and the sorted ids of those that are no team's on the board.
    fn attempts(
        &self,
        catalog: &Catalog,
        above: &[String],
    ) -> Result<(Contest, Vec<Upload>, Vec<String>), String> {
        let author = |team: &Value| Author {
            name: ["display_name", "name", "id"]
                .iter()
                .find_map(|key| text(&team[key]))
                .unwrap_or_default(),
            id: text(&team["id"]),
            ..Author::default()
        };
        let is_shown = |team: &&Value| team["hidden"] != true;
        let absent = |team| Upload {
            path: Vec::new(),
            place: Placement { author: author(team), ..Placement::default() },
        };
        let mut uploads: Vec<Upload> =
            self.all("teams").into_iter().filter(is_shown).map(absent).collect();
        let current = self
            .all("judgements")
            .into_iter()
            .filter(|own| own["current"] != false && own["valid"] != false);
        let verdicts: HashMap<_, _> = current
            .map(|own| (text(&own["submission_id"]), text(&own["judgement_type_id"])))
            .collect();
        let (mut contest, mut unscored) = (self.rules(), Vec::new());
        for (number, submission) in self.all("submissions").into_iter().enumerate() {
            let id = text(&submission["id"]).unwrap_or_default();
            let team = self.one("teams", &submission["team_id"]);
            if team.is_none() && !submission["team_id"].is_null() {
                return Err(format!("submission {id} is by a team that the package does not list"));
            }
            let Some(team) = team.filter(is_shown) else {
                unscored.push(id);
                continue;
            };
            let time =
                text(&submission["contest_time"]).and_then(|time| contest_time::since_start(&time));
            let time = time.ok_or_else(|| format!("submission {id} has no `contest_time`"))?;
            let place = Placement {
                author: author(team),
                stated_problem: Some(self.problem(&submission["problem_id"], catalog)?),
                recorded: verdicts.get(&Some(id.clone())).cloned().flatten(),
                ..Placement::default()
            };
            uploads.push(Upload {
                path: [above, &[id]].concat(),
                place: place.at(Moment::SinceStart(time), number),
            });
        }
        for problem in self.all("problems") {
            contest
                .problem_ids
                .extend(self.problem(&problem["id"], catalog).ok().zip(text(&problem["id"])));
        }
        unscored.sort();
        Ok((contest, uploads, unscored))
    }

    /// The name here of the problem with this `id`.
    fn problem(&self, id: &Value, catalog: &Catalog) -> Result<String, String> {
        let own = self.one("problems", id).unwrap_or(&Value::Null);
        let names: Vec<String> = [id, &own["short_name"], &own["name"], &own["label"]]
            .into_iter()
            .filter_map(text)
            .collect();
        let found = names.iter().find_map(|name| catalog.named(name));
        found.map(|problem| catalog.names[problem].clone()).ok_or_else(|| {
            format!("its problem {} is none of those given ({}); add it with --problems, or to a problem's `aliases`", names.join(" / "), few(&catalog.names))
        })
    }

    fn rules(&self) -> Contest {
        let own = self.all("contest").first().copied().unwrap_or(&Value::Null);
        // The penalty was once a number of minutes, which reads the same way.
        let span = |key: &str| contest_time::since_start(&text(&own[key])?);
        Contest {
            ranking: Some(if own["scoreboard_type"] == "score" {
                Ranking::Points
            } else {
                Ranking::Icpc
            }),
            start: text(&own["start_time"]).and_then(|time| local_time::parse(&time, None).ok()),
            length_ms: span("duration"),
            freeze_ms: span("scoreboard_freeze_duration"),
            penalty_ms: span("penalty_time"),
            compile_penalty: self
                .one("judgement-types", &"CE".into())
                .is_some_and(|own| own["penalty"] == true),
            problem_ids: BTreeMap::new(),
        }
    }
}

/// Older systems write ids as numbers.
fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}
