use super::{agent_on, configured};
use crate::support::*;

fn till() -> Scene {
    let page = "<button onclick='save({noted: 1})'>Note</button><button onclick='save({paid: 1})'>Pay now</button>";
    configured(page, "policies: [{use: rules, settings: {approve: ['Pay*']}}]")
}

#[test]
fn only_a_persons_yes_lets_a_step_through_in_either_revision() {
    for client in ["sdk asks", "newest asks"] {
        let scene = till();
        let mut agent = Agent::with_client(&scene, client, "--config rules.yaml");
        agent.open(&scene, "/").passes();
        let mut pay = |answer: Value| {
            agent.begin("steps", json!({"steps": [{"click": "Note"}, {"click": "Pay now"}]}));
            let asked = agent.next();
            assert!(asked["asked"]["message"].to_string().contains("Pay now"), "{asked}");
            agent.order(json!({"answer": answer}));
            (agent.result(), scene.site.take_saved())
        };
        for no in [json!({"action": "decline"}), json!({"action": "accept", "content": {"approve": false}})] {
            let (heard, saved) = pay(no);
            heard.fails("stopped (needs-approval) at step 2 of 2");
            assert_eq!(saved, json!([{"noted": 1}]));
        }
        let (heard, saved) = pay(json!({"action": "accept", "content": {"approve": true}}));
        heard.passes();
        assert_eq!(saved, json!([{"noted": 1}, {"paid": 1}]));
    }
}

#[test]
fn a_client_that_cannot_ask_gets_a_stop() {
    let scene = till();
    agent_on(&scene).steps(json!([{"click": "Pay now"}])).fails("stopped (needs-approval)");
    assert_eq!(scene.site.saved(), json!([]));
}

#[test]
fn a_yes_that_comes_after_the_call_was_cancelled_does_nothing() {
    for client in ["sdk asks", "newest asks"] {
        let scene = till();
        let mut agent = Agent::with_client(&scene, client, "--config rules.yaml");
        agent.open(&scene, "/").passes();
        agent.begin("steps", json!({"steps": [{"click": "Pay now"}]}));
        assert!(agent.next()["asked"].is_object());
        agent.order(json!({"cancel": true}));
        agent.order(json!({"answer": {"action": "accept", "content": {"approve": true}}}));
        agent.begin("steps", json!({"steps": [{"click": "Note"}]}));
        let result = std::iter::repeat_with(|| agent.next()).find(|told| told["result"].is_object()).unwrap();
        assert_eq!((&result["result"]["isError"], scene.site.saved()), (&json!(false), json!([{"noted": 1}])));
    }
}
