// The policy that `jevhost policy new` writes with every export, in C, on the bindings of the WIT alone.
//
// Each call has a fresh instance, so its arguments are never freed. The bindings free what it returns.

#include "policy.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef policy_string_t text;
typedef jevhost_policy_types_node_t node;
typedef jevhost_policy_types_task_t task;

// A list of one item, on the heap.
#define ONE(list) ((list).len = 1, (list).ptr = calloc(1, sizeof *(list).ptr))

static text literal(const char *own) { return (text){(uint8_t *)own, strlen(own)}; }

static void append(text *to, text more) {
  if (more.len == 0) return;
  to->ptr = realloc(to->ptr, to->len + more.len);
  memcpy(to->ptr + to->len, more.ptr, more.len);
  to->len += more.len;
}

static text copy(text of) {
  text copied = {0};
  append(&copied, of);
  return copied;
}

static text say(const char *words) { return copy(literal(words)); }

static bool holds_at(text whole, size_t at, const char *part) {
  return whole.len - at >= strlen(part) && memcmp(whole.ptr + at, part, strlen(part)) == 0;
}

static bool equals(text whole, const char *other) { return whole.len == strlen(other) && holds_at(whole, 0, other); }

// `button "Save"`, and then more.
static text labelled(const node *of, const char *rest) {
  text words = copy(of->role);
  append(&words, literal(" \""));
  append(&words, of->text);
  append(&words, literal("\" "));
  append(&words, literal(rest));
  return words;
}

bool exports_jevhost_policy_about_describe(exports_jevhost_policy_about_manifest_t *manifest, text *error) {
  text settings;
  jevhost_policy_host_settings(&settings);
  if (!equals(settings, "{}")) {
    *error = say("this policy takes no settings");
    return false;
  }
  *manifest = (exports_jevhost_policy_about_manifest_t){
      .name = say("starter"), .version = say("0.1.0"), .description = say("A jevhost policy")};
  ONE(manifest->extras);
  manifest->extras.ptr->f0 = say("grants");
  manifest->extras.ptr->f1 = say("claims,ask");
  return true;
}

bool exports_jevhost_policy_guard_review(task *task, exports_jevhost_policy_guard_intent_t *intent,
                                         exports_jevhost_policy_guard_list_answer_t *answers,
                                         exports_jevhost_policy_guard_reply_t *reply, text *error) {
  (void)task, (void)answers, (void)error;
  const node *deleting = intent->target.is_some && holds_at(intent->target.val.text, 0, "Delete") ? &intent->target.val : NULL;
  for (size_t at = 0; !deleting && at < intent->related.len; at++) {
    if (holds_at(intent->related.ptr[at].text, 0, "Delete")) deleting = &intent->related.ptr[at];
  }
  reply->tag = deleting ? EXPORTS_JEVHOST_POLICY_GUARD_REPLY_DENY : EXPORTS_JEVHOST_POLICY_GUARD_REPLY_ALLOW;
  if (deleting) reply->val.deny = labelled(deleting, "deletes something");
  return true;
}

static text subject_of(const jevhost_policy_types_draft_t *draft) {
  return draft->edit.is_some && draft->edit.val.subject.is_some ? draft->edit.val.subject.val : draft->subject;
}

bool exports_jevhost_policy_vocabulary_revise(task *task, exports_jevhost_policy_vocabulary_list_draft_t *drafts,
                                              exports_jevhost_policy_vocabulary_list_edit_t *edits, text *error) {
  (void)task, (void)error;
  *edits = (exports_jevhost_policy_vocabulary_list_edit_t){calloc(drafts->len, sizeof *edits->ptr), 0};
  for (size_t index = 0; index < drafts->len; index++) {
    text old = subject_of(&drafts->ptr[index]), reworded = {0};
    for (size_t at = 0; at < old.len;) {
      bool is_cart = holds_at(old, at, "cart");
      append(&reworded, is_cart ? literal("basket") : (text){old.ptr + at, 1});
      at += is_cart ? strlen("cart") : 1;
    }
    if (reworded.len == old.len) continue;
    edits->ptr[edits->len++] = (jevhost_policy_types_edit_t){
        .draft = copy(drafts->ptr[index].id), .subject = {true, reworded}, .why = say("this site says basket")};
  }
  return true;
}

static bool offers_to_sign_out(void) {
  policy_tuple2_string_string_t actionable = {literal("actionable"), literal("true")};
  jevhost_policy_host_query_t query = {.name = {true, literal("Sign out")}, .extras = {&actionable, 1}};
  jevhost_policy_host_found_t found;
  jevhost_policy_host_find(&query, &found);
  return found.total > 0;
}

// The probability of yes, if the question of this id has been answered.
static policy_option_f64_t yes_of(const exports_jevhost_policy_decider_list_answer_t *answers, text id) {
  for (const jevhost_policy_types_answer_t *answer = answers->ptr; answer < answers->ptr + answers->len; answer++) {
    if (answer->id.len != id.len || memcmp(answer->id.ptr, id.ptr, id.len) != 0) continue;
    for (size_t at = 0; at < answer->probabilities.len; at++) {
      if (equals(answer->probabilities.ptr[at].f0, "yes")) return (policy_option_f64_t){true, answer->probabilities.ptr[at].f1};
    }
  }
  return (policy_option_f64_t){0};
}

bool exports_jevhost_policy_decider_decide(task *task, exports_jevhost_policy_decider_list_draft_t *drafts,
                                           exports_jevhost_policy_decider_list_answer_t *answers,
                                           exports_jevhost_policy_decider_reply_t *reply, text *error) {
  (void)task, (void)error;
  exports_jevhost_policy_decider_list_question_t questions = {calloc(drafts->len, sizeof *questions.ptr), 0};
  exports_jevhost_policy_decider_list_verdict_t verdicts = {calloc(drafts->len, sizeof *verdicts.ptr), 0};
  for (const jevhost_policy_types_draft_t *draft = drafts->ptr; draft < drafts->ptr + drafts->len; draft++) {
    if (!equals(draft->point, "claim") || !equals(subject_of(draft), "I am signed in")) continue;
    policy_option_f64_t greeted = yes_of(answers, draft->id);
    if (!greeted.is_some && !offers_to_sign_out()) {
      const char *statement = "The page greets a person by name";
      questions.ptr[questions.len++] =
          (jevhost_policy_types_question_t){.id = copy(draft->id), .subject = say(statement), .instructions = say(statement)};
      continue;
    }
    exports_jevhost_policy_decider_verdict_t verdict = {.draft = copy(draft->id), .probability = greeted};
    if (greeted.is_some && greeted.val < 0.9) {
      verdict.status = say("unsure");
      verdict.why = say("nothing shows who is signed in");
    } else {
      verdict.status = say("decided");
      verdict.why = say(greeted.is_some ? "the page greets a person" : "the page offers to sign out");
      ONE(verdict.keys);
      *verdict.keys.ptr = say("yes");
    }
    verdicts.ptr[verdicts.len++] = verdict;
  }
  if (questions.len > 0) {
    *reply = (exports_jevhost_policy_decider_reply_t){EXPORTS_JEVHOST_POLICY_DECIDER_REPLY_ASK, {.ask = questions}};
  } else {
    *reply = (exports_jevhost_policy_decider_reply_t){EXPORTS_JEVHOST_POLICY_DECIDER_REPLY_DONE, {.done = verdicts}};
  }
  return true;
}

bool exports_jevhost_policy_completion_assess(task *task, jevhost_policy_types_evidence_t *evidence,
                                              exports_jevhost_policy_completion_list_answer_t *answers,
                                              exports_jevhost_policy_completion_reply_t *reply, text *error) {
  (void)task, (void)answers, (void)error;
  reply->tag = EXPORTS_JEVHOST_POLICY_COMPLETION_REPLY_ABSTAIN;
  for (size_t at = 0; at < evidence->requests.len; at++) {
    policy_option_u16_t status = evidence->requests.ptr[at].status;
    if (!status.is_some || status.val >= 400) return true;
  }
  text words[] = {literal("order"), literal("placed")};
  jevhost_policy_host_query_t query = {.pool = {true, evidence->appeared}, .words = {words, 2}, .limit = 1};
  jevhost_policy_host_found_t found;
  jevhost_policy_host_find(&query, &found);
  if (found.nodes.len > 0) {
    reply->tag = EXPORTS_JEVHOST_POLICY_COMPLETION_REPLY_COMPLETE;
    reply->val.complete = labelled(found.nodes.ptr, "appeared");
  }
  return true;
}

bool exports_jevhost_policy_dialogs_respond(task *task, exports_jevhost_policy_dialogs_dialog_t *dialog,
                                            exports_jevhost_policy_dialogs_list_answer_t *answers,
                                            exports_jevhost_policy_dialogs_reply_t *reply, text *error) {
  (void)task, (void)answers, (void)error;
  reply->tag = EXPORTS_JEVHOST_POLICY_DIALOGS_REPLY_ABSTAIN;
  if (equals(dialog->kind, "confirm") && holds_at(dialog->message, 0, "Leave without saving")) {
    reply->tag = EXPORTS_JEVHOST_POLICY_DIALOGS_REPLY_DISMISS;
    reply->val.dismiss = say("it would lose changes");
    return true;
  }
  for (const node *control = dialog->controls.ptr; control < dialog->controls.ptr + dialog->controls.len; control++) {
    if (!equals(control->text, "Not now")) continue;
    reply->tag = EXPORTS_JEVHOST_POLICY_DIALOGS_REPLY_CLICK;
    reply->val.click = (policy_tuple2_u32_string_t){control->n, say("it can wait")};
    break;
  }
  return true;
}

bool exports_jevhost_policy_grader_grade(task *task, text *point, text *proposed, text *actual,
                                         exports_jevhost_policy_grader_list_answer_t *answers,
                                         exports_jevhost_policy_grader_reply_t *reply, text *error) {
  (void)task, (void)point, (void)answers, (void)error;
  bool is_same = proposed->len == actual->len;
  for (size_t at = 0; is_same && at < actual->len; at++) is_same = tolower(proposed->ptr[at]) == tolower(actual->ptr[at]);
  if (is_same) {
    *reply = (exports_jevhost_policy_grader_reply_t){EXPORTS_JEVHOST_POLICY_GRADER_REPLY_AGREE,
                                                     {.agree = say("only the letter case may differ")}};
    return true;
  }
  *reply = (exports_jevhost_policy_grader_reply_t){EXPORTS_JEVHOST_POLICY_GRADER_REPLY_DISAGREE, {.disagree = copy(*proposed)}};
  append(&reply->val.disagree, literal(" is not "));
  append(&reply->val.disagree, *actual);
  return true;
}
