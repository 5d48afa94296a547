//! The mouse: finding a point that reaches the target, pressing there, and knowing that the press arrived.

use futures::future::join_all;
use jevhost_core::Gesture;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Obstacle;
use crate::act::{Attempt, Halt, Located, read_obstacle};
use crate::context::Core;
use crate::document::Document;
use crate::error::{BrowserError, Result, unless_replaced};

/// A sticky header or footer may lie over one of these and not the next.
const ALIGNMENTS: [Option<&str>; 4] = [None, Some("center"), Some("end"), Some("start")];
/// In a frame, more points are wanted, since the pages around it may cover some.
const POINTS_IN_A_FRAME: usize = 9;
const DRAG_STEPS: u32 = 6;
/// Libraries take a press for a drag only after it has moved a few pixels.
const DRAG_START: f64 = 12.0;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Point {
    x: f64,
    y: f64,
}

#[derive(Deserialize)]
struct Points {
    points: Vec<Point>,
}

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Needs {
    enabled: bool,
    steady: bool,
    /// A control inside the target will do.
    anywhere: bool,
    /// Presses that land on anything else are cancelled from now on.
    guard: bool,
}

impl Needs {
    pub const FIELD: Self = Self { enabled: true, steady: false, anywhere: true, guard: false };
    const PRESS: Self = Self { enabled: true, steady: true, anywhere: false, guard: true };
    const HOVER: Self = Self { enabled: false, steady: true, anywhere: true, guard: false };
}

fn mouse(kind: &str, at: Point, button: &str, buttons: u8, count: u8) -> Value {
    let force = if buttons == 0 { 0.0 } else { 0.5 };
    json!({"type": kind, "x": at.x, "y": at.y, "button": button, "buttons": buttons, "clickCount": count, "force": force})
}

fn moved(to: Point) -> Value {
    mouse("mouseMoved", to, "none", 0, 0)
}

impl Core {
    /// A point of the window at which the target can be reached, after scrolling if need be.
    pub async fn aim(&self, found: &Located, needs: Needs) -> Attempt<Point> {
        let mut reason = Obstacle::Hidden;
        for scroll in ALIGNMENTS {
            match self.aim_once(found, needs, scroll).await {
                Err(Halt::NotReady(Obstacle::Hidden)) => {}
                // What covers it in the middle of the window is what a person would see over it.
                Err(Halt::NotReady(cover @ Obstacle::Covered { .. }))
                    if reason == Obstacle::Hidden || scroll == Some("center") =>
                {
                    reason = cover
                }
                Err(Halt::NotReady(Obstacle::Covered { .. })) => {}
                outcome => return outcome,
            }
        }
        Err(reason.into())
    }

    async fn aim_once(&self, found: &Located, needs: Needs, scroll: Option<&str>) -> Attempt<Point> {
        let is_framed = found.document.owner.is_some();
        let mut wanted = json!(needs);
        wanted["scroll"] = scroll.into();
        wanted["count"] = if is_framed { POINTS_IN_A_FRAME } else { 1 }.into();
        let Points { points } = self.attempt(&found.document, "aim", json!([found.target, wanted])).await?;
        if let Some(top) = found.document.outwards().last().filter(|_| is_framed && scroll.is_some()) {
            // The pages around a frame scroll a moment later, and input is routed by the last picture that was drawn.
            self.ask::<Value>(top, "frames", json!([])).await?;
        }
        let outcome = self.to_window(&found.document, points, json!({"guard": needs.guard, "unchecked": false})).await;
        if outcome.is_err() && needs.guard {
            self.disarm(&found.document).await?;
        }
        outcome
    }

    async fn to_window(&self, document: &Document, mut points: Vec<Point>, needs: Value) -> Attempt<Point> {
        for (outer, element) in document.outwards().filter_map(|inner| inner.owner.as_ref()) {
            points = self.attempt::<Points>(outer, "throughFrame", json!([element, points, needs])).await?.points;
        }
        let point = *points.first().ok_or(Obstacle::Hidden)?;
        let Some(top) = document.outwards().last().filter(|_| self.options.device.is_some()) else { return Ok(point) };
        let pan: Point = self.ask(top, "pan", json!([])).await?;
        Ok(Point { x: point.x - pan.x, y: point.y - pan.y })
    }

    /// Ends the watch in a document and all around it, and gives what took the press if the target did not.
    async fn disarm(&self, document: &Document) -> Result<Option<Obstacle>> {
        let mut missed = None;
        for watcher in document.outwards() {
            let Some(seen) = self.unless_leaving(self.ask::<Value>(watcher, "disarm", json!([]))).await? else {
                continue;
            };
            missed = missed.or(read_obstacle(watcher, &seen["missed"]));
        }
        Ok(missed)
    }

    /// Sends the events back to back, so that nothing can move between them.
    async fn send_mouse(&self, session: &str, events: impl IntoIterator<Item = Value>) -> Result<()> {
        let sent: Vec<_> =
            events.into_iter().map(|event| self.call(session, "Input.dispatchMouseEvent", event)).collect();
        join_all(sent).await.into_iter().try_for_each(|reply| unless_replaced(reply).map(drop))
    }

    pub async fn move_pointer(&self, session: &str, to: Point) -> Result<()> {
        self.send_mouse(session, [moved(to)]).await
    }

    pub async fn point(&self, found: &Located, gesture: Gesture) -> Attempt {
        let session = self.tab()?.session;
        let (button, buttons, presses) = match gesture {
            Gesture::Hover => {
                return Ok(self.send_mouse(&session, [moved(self.aim(found, Needs::HOVER).await?)]).await?);
            }
            Gesture::Click => ("left", 1, 1),
            Gesture::DoubleClick => ("left", 1, 2),
            Gesture::RightClick => ("right", 2, 1),
        };
        let at = self.aim(found, Needs::PRESS).await?;
        if found.document.session != session {
            // A frame in another process gets its input by a map that may be out of date, so a move tries the way first.
            self.send_mouse(&session, [moved(at)]).await?;
            if !self.ask::<bool>(&found.document, "wasHovered", json!([])).await? {
                self.disarm(&found.document).await?;
                return Err(Obstacle::Moving.into());
            }
        }
        let mark = self.state.lock().traffic.mark();
        let press =
            |count| [mouse("mousePressed", at, button, buttons, count), mouse("mouseReleased", at, button, 0, count)];
        let events: Vec<Value> = std::iter::once(moved(at)).chain((1..=presses).flat_map(press)).collect();
        self.send_mouse(&session, events).await?;
        match self.disarm(&found.document).await? {
            // If the first half of the press has already written something, it is not safe to try again.
            Some(Obstacle::Moving) if !self.state.lock().traffic.writes_since(mark).is_empty() => Ok(()),
            Some(obstacle) => Err(obstacle.into()),
            None => Ok(()),
        }
    }

    pub async fn drag(&self, source: &Located, target: &Located) -> Attempt {
        let session = self.tab()?.session;
        self.aim(target, Needs::HOVER).await?;
        let from = self.aim(source, Needs::PRESS).await?;
        self.call(&session, "Input.setInterceptDrags", json!({"enabled": true})).await?;
        self.send_mouse(&session, [moved(from), mouse("mousePressed", from, "left", 1, 1)]).await?;
        let missed = self.disarm(&source.document).await?;
        let carried = match missed {
            Some(_) => Ok(from),
            None => self.carry(&session, from, target).await,
        };
        let released =
            self.send_mouse(&session, [mouse("mouseReleased", *carried.as_ref().unwrap_or(&from), "left", 0, 1)]).await;
        drop(self.call(&session, "Input.setInterceptDrags", json!({"enabled": false})));
        carried.and(released).map_err(Halt::Failed)?;
        missed.map_or(Ok(()), |obstacle| Err(obstacle.into()))
    }

    /// Moves the held button onto the target, and drops there if the page made it a drag of HTML's own kind.
    async fn carry(&self, session: &str, from: Point, target: &Located) -> Result<Point> {
        let mut entered = false;
        let mut at = from;
        for nudge in [DRAG_START / 2.0, DRAG_START] {
            at.x = from.x + nudge;
            self.drag_to(session, at, &mut entered).await?;
        }
        // The place is found once: a sortable list moves its items aside as the pointer comes near.
        let middle = async {
            let Points { points } = self.attempt(&target.document, "middle", json!([target.id])).await?;
            self.to_window(&target.document, points, json!({"guard": false, "unchecked": true})).await
        };
        let to = match middle.await {
            Ok(to) => to,
            Err(Halt::Failed(error)) => return Err(error),
            Err(Halt::NotReady(_)) => return Err(BrowserError::Replaced),
        };
        // The last step is made twice, as some pages look at where the pointer was before.
        for left in (1..=DRAG_STEPS).rev().chain([1]) {
            at = Point { x: at.x + (to.x - at.x) / f64::from(left), y: at.y + (to.y - at.y) / f64::from(left) };
            self.drag_to(session, at, &mut entered).await?;
            unless_replaced(self.ask::<Value>(&target.document, "frames", json!([])).await)?;
        }
        let data = self.state.lock().latest.drag.take();
        if let Some(data) = data {
            unless_replaced(
                self.call(
                    session,
                    "Input.dispatchDragEvent",
                    json!({"type": "drop", "x": at.x, "y": at.y, "data": data}),
                )
                .await,
            )?;
        }
        Ok(at)
    }

    async fn drag_to(&self, session: &str, to: Point, entered: &mut bool) -> Result<()> {
        let data = self.state.lock().latest.drag.clone();
        let Some(data) = data else { return self.send_mouse(session, [mouse("mouseMoved", to, "left", 1, 0)]).await };
        let kinds: &[&str] = if std::mem::replace(entered, true) { &["dragOver"] } else { &["dragEnter", "dragOver"] };
        for kind in kinds {
            unless_replaced(
                self.call(
                    session,
                    "Input.dispatchDragEvent",
                    json!({"type": kind, "x": to.x, "y": to.y, "data": data}),
                )
                .await,
            )?;
        }
        Ok(())
    }
}
