<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="zob-conformance" tests="5049" failures="0" errors="0" skipped="511">
  <testsuite name="0.14.5" tests="419" failures="0" errors="0" skipped="128">
    <testcase classname="0.14.5" name="acp.startup.warnings-shown"/>
    <testcase classname="0.14.5" name="acp.initialize.version"/>
    <testcase classname="0.14.5" name="acp.initialize.auth-method"/>
    <testcase classname="0.14.5" name="acp.setup.no-zcode"/>
    <testcase classname="0.14.5" name="acp.setup.no-provider"/>
    <testcase classname="0.14.5" name="acp.provider.environment"/>
    <testcase classname="0.14.5" name="acp.provider.saved"/>
    <testcase classname="0.14.5" name="acp.provider.stale-url"/>
    <testcase classname="0.14.5" name="acp.provider.files"/>
    <testcase classname="0.14.5" name="acp.text.exact"/>
    <testcase classname="0.14.5" name="acp.text.thoughts"/>
    <testcase classname="0.14.5" name="acp.text.streams"/>
    <testcase classname="0.14.5" name="acp.turn.ends"/>
    <testcase classname="0.14.5" name="acp.turn.back-to-back"/>
    <testcase classname="0.14.5" name="acp.turn.nothing-after"/>
    <testcase classname="0.14.5" name="acp.turn.unasked"><skipped message="unsupported: this build pushes no events"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.sessions.never-cross"/>
    <testcase classname="0.14.5" name="acp.sessions.side-by-side"/>
    <testcase classname="0.14.5" name="acp.turn.outlasts-compaction"/>
    <testcase classname="0.14.5" name="acp.turn.outlasts-overflow"/>
    <testcase classname="0.14.5" name="acp.turn.outlasts-output-limit"/>
    <testcase classname="0.14.5" name="acp.turn.outlasts-broken-stream"/>
    <testcase classname="0.14.5" name="acp.turn.outlasts-stop-hook"/>
    <testcase classname="0.14.5" name="acp.text.streams-after-pause"><skipped message="unsupported: this build pushes no events"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.text.discarded"/>
    <testcase classname="0.14.5" name="acp.tools.exit-code"><skipped message="unsupported: this build gives no exit code"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.tools.lifecycle"/>
    <testcase classname="0.14.5" name="acp.tools.announced-once"/>
    <testcase classname="0.14.5" name="acp.tools.true-state"/>
    <testcase classname="0.14.5" name="acp.tools.kind"/>
    <testcase classname="0.14.5" name="acp.tools.described"/>
    <testcase classname="0.14.5" name="acp.tools.absolute-paths"/>
    <testcase classname="0.14.5" name="acp.tools.diffs"/>
    <testcase classname="0.14.5" name="acp.tools.diffs-unasked"/>
    <testcase classname="0.14.5" name="acp.tools.output"/>
    <testcase classname="0.14.5" name="acp.tools.live-output"><skipped message="unsupported: this build reports no progress"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.tools.terminal"/>
    <testcase classname="0.14.5" name="acp.permission.explicit-allow"/>
    <testcase classname="0.14.5" name="acp.permission.announced"/>
    <testcase classname="0.14.5" name="acp.permission.pending"/>
    <testcase classname="0.14.5" name="acp.permission.by-default"/>
    <testcase classname="0.14.5" name="acp.permission.allow"/>
    <testcase classname="0.14.5" name="acp.permission.reject"/>
    <testcase classname="0.14.5" name="acp.permission.unknown-option"/>
    <testcase classname="0.14.5" name="acp.permission.cancelled"/>
    <testcase classname="0.14.5" name="acp.question.as-permission"/>
    <testcase classname="0.14.5" name="acp.question.as-elicitation"/>
    <testcase classname="0.14.5" name="acp.plan-approval.as-permission"/>
    <testcase classname="0.14.5" name="acp.plan-approval.as-elicitation"/>
    <testcase classname="0.14.5" name="acp.approval.hook-input"/>
    <testcase classname="0.14.5" name="acp.approval.unaltered"/>
    <testcase classname="0.14.5" name="acp.approval.folder"/>
    <testcase classname="0.14.5" name="acp.plan.entries"/>
    <testcase classname="0.14.5" name="acp.usage.context-fill"/>
    <testcase classname="0.14.5" name="acp.usage.turn-total"/>
    <testcase classname="0.14.5" name="acp.usage.after-compaction"/>
    <testcase classname="0.14.5" name="acp.compaction.told"/>
    <testcase classname="0.14.5" name="acp.auth.status"/>
    <testcase classname="0.14.5" name="acp.auth.logout"/>
    <testcase classname="0.14.5" name="acp.title.set"><skipped message="unsupported: this build cannot rename a session"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.title.refused"/>
    <testcase classname="0.14.5" name="acp.cancel.stop-reason"/>
    <testcase classname="0.14.5" name="acp.cancel.stops-work"/>
    <testcase classname="0.14.5" name="acp.cancel.ignored-stop"/>
    <testcase classname="0.14.5" name="acp.cancel.next-prompt"/>
    <testcase classname="0.14.5" name="acp.cancel.by-close"/>
    <testcase classname="0.14.5" name="acp.prompt.links"/>
    <testcase classname="0.14.5" name="acp.prompt.embedded"/>
    <testcase classname="0.14.5" name="acp.prompt.image"/>
    <testcase classname="0.14.5" name="acp.prompt.nothing-dropped"/>
    <testcase classname="0.14.5" name="acp.prompt.not-a-command"/>
    <testcase classname="0.14.5" name="acp.prompt.empty"/>
    <testcase classname="0.14.5" name="acp.prompt.mcp-servers"/>
    <testcase classname="0.14.5" name="acp.session.servers-added"/>
    <testcase classname="0.14.5" name="acp.session.additional-directories"><skipped message="unsupported: this build takes one folder"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.session.history-as-seen"/>
    <testcase classname="0.14.5" name="acp.session.reply-first"/>
    <testcase classname="0.14.5" name="acp.session.title"/>
    <testcase classname="0.14.5" name="acp.session.commands"/>
    <testcase classname="0.14.5" name="acp.session.list"/>
    <testcase classname="0.14.5" name="acp.session.load"/>
    <testcase classname="0.14.5" name="acp.session.resume"/>
    <testcase classname="0.14.5" name="acp.session.resume-keeps-model"/>
    <testcase classname="0.14.5" name="acp.mode.guarded"/>
    <testcase classname="0.14.5" name="acp.thought-level.refused"><skipped message="unsupported: this build has no session/setThoughtLevel"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.mode.set"/>
    <testcase classname="0.14.5" name="acp.mode.unknown"/>
    <testcase classname="0.14.5" name="acp.mode.not-inherited"/>
    <testcase classname="0.14.5" name="acp.mode.from-environment"/>
    <testcase classname="0.14.5" name="acp.mode.follows-plan"/>
    <testcase classname="0.14.5" name="acp.option.mode"/>
    <testcase classname="0.14.5" name="acp.option.model"><skipped message="unsupported: this build has no session/setModel"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.option.thought-level"><skipped message="unsupported: this build has no session/setThoughtLevel"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.option.set-model"><skipped message="unsupported: this build has no session/setModel"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.session.never-lost"/>
    <testcase classname="0.14.5" name="acp.session.load-unprompted"/>
    <testcase classname="0.14.5" name="acp.session.model-retired"/>
    <testcase classname="0.14.5" name="acp.mode.plan-over-yolo"/>
    <testcase classname="0.14.5" name="acp.mode.plan-kept"/>
    <testcase classname="0.14.5" name="acp.mode.true-after-load"/>
    <testcase classname="0.14.5" name="acp.failure.never-success"/>
    <testcase classname="0.14.5" name="acp.failure.reason"><skipped message="unsupported: this build gives no cause"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.failure.deepest-cause"><skipped message="unsupported: this build gives no cause"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.failure.transient"><skipped message="unsupported: this build gives no cause"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.failure.wait-unit"><skipped message="unsupported: this build gives no cause"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.failure.bad-key"><skipped message="unsupported: this build gives no cause"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.failure.data"><skipped message="unsupported: this build gives no cause"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.failure.retry-after"><skipped message="unsupported: this build gives no cause"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.failure.not-retried"/>
    <testcase classname="0.14.5" name="acp.failure.session-survives"/>
    <testcase classname="0.14.5" name="acp.failure.retries-shown"><skipped message="unsupported: this build reports no retry"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.failure.of-goal"><skipped message="unsupported: this build has no goals"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.failure.unprompted"><skipped message="unsupported: this build pushes no events"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.notice.where-offered"><skipped message="unsupported: this build pushes no events"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.fault.unknown-event"/>
    <testcase classname="0.14.5" name="acp.fault.lose-next-event"/>
    <testcase classname="0.14.5" name="acp.fault.repeat-next-event"/>
    <testcase classname="0.14.5" name="acp.fault.delay-next-event"/>
    <testcase classname="0.14.5" name="acp.fault.lose-turn-end"/>
    <testcase classname="0.14.5" name="acp.fault.junk-line"/>
    <testcase classname="0.14.5" name="acp.fault.huge-frame"/>
    <testcase classname="0.14.5" name="acp.fault.non-object-line"/>
    <testcase classname="0.14.5" name="acp.fault.invalid-utf8"/>
    <testcase classname="0.14.5" name="acp.fault.unknown-request"/>
    <testcase classname="0.14.5" name="acp.fault.unknown-request-refused"/>
    <testcase classname="0.14.5" name="acp.fault.unloaded-session"/>
    <testcase classname="0.14.5" name="acp.crash.reported"/>
    <testcase classname="0.14.5" name="acp.crash.recovers"/>
    <testcase classname="0.14.5" name="acp.stall.bounded"/>
    <testcase classname="0.14.5" name="acp.stall.not-while-moving"/>
    <testcase classname="0.14.5" name="acp.finishes"/>
    <testcase classname="0.14.5" name="acp.rpc.one-reply"/>
    <testcase classname="0.14.5" name="acp.rpc.only-frames"/>
    <testcase classname="0.14.5" name="acp.keys.never-leak"/>
    <testcase classname="0.14.5" name="acp.exit.no-process"/>
    <testcase classname="0.14.5" name="acp.exit.no-files"/>
    <testcase classname="0.14.5" name="acp.zcode.requests-answered"/>
    <testcase classname="0.14.5" name="acp.zcode.stays-up"/>
    <testcase classname="0.14.5" name="acp.zcode.envelope"/>
    <testcase classname="0.14.5" name="acp.schema.valid"/>
    <testcase classname="0.14.5" name="acp.schema.extras-in-meta"/>
    <testcase classname="0.14.5" name="acp.updates.advertised-only"/>
    <testcase classname="0.14.5" name="acp.replay.faithful"/>
    <testcase classname="0.14.5" name="acp.errors.well-formed"/>
    <testcase classname="0.14.5" name="acp.errors.unknown-method"/>
    <testcase classname="0.14.5" name="acp.errors.bad-json"/>
    <testcase classname="0.14.5" name="acp.errors.unknown-session"/>
    <testcase classname="0.14.5" name="acp.steering.injected"><skipped message="unsupported: this build cannot steer, so the words start the next turn"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.steering.unread"/>
    <testcase classname="0.14.5" name="acp.steering.idle"/>
    <testcase classname="0.14.5" name="acp.ext.session.steer"><skipped message="unsupported: this build has no session/steer"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.ext.session.set-mode"/>
    <testcase classname="0.14.5" name="acp.ext.session.set-model"><skipped message="unsupported: this build has no session/setModel"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.ext.session.set-thought-level"><skipped message="unsupported: this build has no session/setThoughtLevel"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.ext.session.fork"><skipped message="unsupported: this build has no session/fork"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.ext.session.goal"><skipped message="unsupported: this build has no session/goal"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.ext.session.cancel-background-task"><skipped message="unsupported: this build has no session/cancelBackgroundTask"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.ext.session.rewind"><skipped message="unsupported: this build has no session/rewind"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.ext.session.rewind-cascade"><skipped message="unsupported: this build has no session/rewindCascade"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.ext.session.compact"><skipped message="unsupported: this build has no session/compact"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.ext.prompt.enhance"><skipped message="unsupported: this build has no prompt/enhance"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.ext.prompt.enhance.start"><skipped message="unsupported: this build has no prompt/enhance/start"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.ext.prompt.enhance.cancel"><skipped message="unsupported: this build has no prompt/enhance/cancel"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.ext.workspace.read-state"><skipped message="unsupported: this build has no workspace/readState"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.ext.workspace.generate-text"><skipped message="unsupported: this build has no workspace/generateText"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.ext.workspace.set-default-model"><skipped message="unsupported: this build has no workspace/setDefaultModel"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.ext.workspace.set-default-mode"><skipped message="unsupported: this build has no workspace/setDefaultMode"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.ext.workspace.set-default-thought-level"><skipped message="unsupported: this build has no workspace/setDefaultThoughtLevel"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.ext.workspace.upsert-model-provider"><skipped message="unsupported: this build has no workspace/upsertModelProvider"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.ext.workspace.remove-model-provider"><skipped message="unsupported: this build has no workspace/removeModelProvider"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.ext.session.update-runtime-model-config"><skipped message="unsupported: this build has no session/updateRuntimeModelConfig"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.ext.workspace.update-provider-registry"><skipped message="unsupported: this build has no workspace/updateProviderRegistry"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.session.fork"><skipped message="unsupported: this build has no session/fork"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.ext.compact-waits"><skipped message="unsupported: no session/compact here"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.ext.goal-waits"><skipped message="unsupported: no session/goal here"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.ext.both-names"/>
    <testcase classname="0.14.5" name="acp.ext.advertised"/>
    <testcase classname="0.14.5" name="acp.ext.says-unsupported"/>
    <testcase classname="0.14.5" name="acp.ext.missing-param"/>
    <testcase classname="0.14.5" name="acp.subagent.asks-late"><skipped message="unsupported: this build pushes no events"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.subagent.cancelled"><skipped message="unsupported: this build pushes no events"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.subagent.not-listed"><skipped message="unsupported: this build pushes no events"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.subagent.nested"><skipped message="unsupported: this build pushes no events"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.subagent.child-session"><skipped message="unsupported: this build pushes no events"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.task.start-to-end"><skipped message="unsupported: this build pushes no events"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.task.stop"><skipped message="unsupported: this build pushes no events"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.undo.previews"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.undo.restores"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.undo.names-conflict"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.undo.keeps-edits"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.retry.runs-again"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.retry.asks-first"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.retry.replaces"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.session.delete"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.undo.skips-no-turn"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.retry.keeps-mode"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.retry.keeps-attachments"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.retry.ignores-open-file"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.fork.keeps-edits"><skipped message="unsupported: this build has no session/fork"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.rewind.keeps-edits"><skipped message="unsupported: this build has no session/rewind"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.command.with-attachment"/>
    <testcase classname="0.14.5" name="acp.command.rename-early"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.command.no-model-call"/>
    <testcase classname="0.14.5" name="acp.command.status"/>
    <testcase classname="0.14.5" name="acp.command.usage"/>
    <testcase classname="0.14.5" name="acp.command.mcp"><skipped message="unsupported: this build has no mcp/list"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.command.rename"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.command.help"/>
    <testcase classname="0.14.5" name="acp.command.misused"/>
    <testcase classname="0.14.5" name="acp.command.users-own-wins"/>
    <testcase classname="0.14.5" name="acp.command.skills"><skipped message="unsupported: this build lists no skills"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.command.review"/>
    <testcase classname="0.14.5" name="acp.effects.choices"/>
    <testcase classname="0.14.5" name="acp.effects.prompt"/>
    <testcase classname="0.14.5" name="acp.effects.conversation"/>
    <testcase classname="0.14.5" name="acp.effects.summary"/>
    <testcase classname="0.14.5" name="acp.effects.consent"/>
    <testcase classname="0.14.5" name="acp.effects.disk"/>
    <testcase classname="0.14.5" name="acp.effects.tool-results"/>
    <testcase classname="0.14.5" name="acp.effects.model-calls"/>
    <testcase classname="0.14.5" name="acp.effects.turn-told"/>
    <testcase classname="0.14.5" name="acp.effects.session-told"/>
    <testcase classname="0.14.5" name="acp.client.seen-and-given"/>
    <testcase classname="0.14.5" name="acp.client.yes-counts"/>
    <testcase classname="0.14.5" name="acp.client.question-shown"/>
    <testcase classname="0.14.5" name="acp.client.one-line-titles"/>
    <testcase classname="0.14.5" name="acp.client.undo-shown"><skipped message="unsupported: this build has no v4/conversation/fileRewindPreview"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.client.subagent-seen"><skipped message="unsupported: this build pushes no events"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.client.own-turn-seen"><skipped message="unsupported: this build pushes no events"></skipped></testcase>
    <testcase classname="0.14.5" name="acp.client.no-colour-codes"/>
    <testcase classname="0.14.5" name="acp.client.subagent-kind"/>
    <testcase classname="0.14.5" name="acp.client.refusal-explained"/>
    <testcase classname="0.14.5" name="acp.client.error-apart"/>
    <testcase classname="0.14.5" name="acp.client.quiet-stderr"/>
    <testcase classname="0.14.5" name="acp.client.list-readable"/>
    <testcase classname="0.14.5" name="mcp.finishes"/>
    <testcase classname="0.14.5" name="mcp.rpc.one-reply"/>
    <testcase classname="0.14.5" name="mcp.rpc.only-frames"/>
    <testcase classname="0.14.5" name="mcp.keys.never-leak"/>
    <testcase classname="0.14.5" name="mcp.exit.no-process"/>
    <testcase classname="0.14.5" name="mcp.exit.no-files"/>
    <testcase classname="0.14.5" name="mcp.zcode.requests-answered"/>
    <testcase classname="0.14.5" name="mcp.zcode.stays-up"/>
    <testcase classname="0.14.5" name="mcp.zcode.envelope"/>
    <testcase classname="0.14.5" name="mcp.revision.2024-11-05"/>
    <testcase classname="0.14.5" name="mcp.revision.2025-03-26"/>
    <testcase classname="0.14.5" name="mcp.revision.2025-06-18"/>
    <testcase classname="0.14.5" name="mcp.revision.2025-11-25"/>
    <testcase classname="0.14.5" name="mcp.revision.2026-07-28"/>
    <testcase classname="0.14.5" name="mcp.rpc.schema"/>
    <testcase classname="0.14.5" name="mcp.rpc.unknown"/>
    <testcase classname="0.14.5" name="mcp.rpc.bad-line"/>
    <testcase classname="0.14.5" name="mcp.rpc.long-line"/>
    <testcase classname="0.14.5" name="mcp.tools.review-input"/>
    <testcase classname="0.14.5" name="mcp.tools.annotations"/>
    <testcase classname="0.14.5" name="mcp.tools.instructions"/>
    <testcase classname="0.14.5" name="mcp.tools.bad-input"/>
    <testcase classname="0.14.5" name="mcp.tools.capabilities"/>
    <testcase classname="0.14.5" name="mcp.review.text"/>
    <testcase classname="0.14.5" name="mcp.review.structured"/>
    <testcase classname="0.14.5" name="mcp.review.input"/>
    <testcase classname="0.14.5" name="mcp.review.large-input"/>
    <testcase classname="0.14.5" name="mcp.review.language"/>
    <testcase classname="0.14.5" name="mcp.review.missing-file"/>
    <testcase classname="0.14.5" name="mcp.review.model"><skipped message="unsupported: this ZCode cannot change a session&#39;s model"></skipped></testcase>
    <testcase classname="0.14.5" name="mcp.review.no-title"/>
    <testcase classname="0.14.5" name="mcp.git.working-tree"/>
    <testcase classname="0.14.5" name="mcp.git.staged"/>
    <testcase classname="0.14.5" name="mcp.git.range"/>
    <testcase classname="0.14.5" name="mcp.git.no-options"/>
    <testcase classname="0.14.5" name="mcp.read-only.files"/>
    <testcase classname="0.14.5" name="mcp.read-only.mode"/>
    <testcase classname="0.14.5" name="mcp.read-only.tool-list"><skipped message="unsupported: this ZCode takes no toolAllowlist"></skipped></testcase>
    <testcase classname="0.14.5" name="mcp.read-only.no-servers"/>
    <testcase classname="0.14.5" name="mcp.read-only.project-config"/>
    <testcase classname="0.14.5" name="mcp.read-only.project-servers"/>
    <testcase classname="0.14.5" name="mcp.read-only.home-folder"/>
    <testcase classname="0.14.5" name="mcp.read-only.trusted-config"/>
    <testcase classname="0.14.5" name="mcp.progress.sent"/>
    <testcase classname="0.14.5" name="mcp.progress.orderly"/>
    <testcase classname="0.14.5" name="mcp.ping.during-call"/>
    <testcase classname="0.14.5" name="mcp.cancel.no-result"/>
    <testcase classname="0.14.5" name="mcp.cancel.stops-work"/>
    <testcase classname="0.14.5" name="mcp.cancel.frees-slot"/>
    <testcase classname="0.14.5" name="mcp.job.result"/>
    <testcase classname="0.14.5" name="mcp.job.cancel"/>
    <testcase classname="0.14.5" name="mcp.failure.reported"/>
    <testcase classname="0.14.5" name="mcp.failure.code"><skipped message="unsupported: this ZCode does not say why a turn failed"></skipped></testcase>
    <testcase classname="0.14.5" name="mcp.failure.recovers"/>
    <testcase classname="0.14.5" name="mcp.retry.rate-limit"><skipped message="unsupported: this ZCode does not say why a turn failed"></skipped></testcase>
    <testcase classname="0.14.5" name="mcp.retry.nothing-else"/>
    <testcase classname="0.14.5" name="mcp.retry.waits"><skipped message="unsupported: this ZCode does not say why a turn failed"></skipped></testcase>
    <testcase classname="0.14.5" name="mcp.lock.exclusive"/>
    <testcase classname="0.14.5" name="mcp.lock.killed-owner"/>
    <testcase classname="0.14.5" name="mcp.task.state"/>
    <testcase classname="0.14.5" name="mcp.task.annotations"/>
    <testcase classname="0.14.5" name="mcp.task.off"/>
    <testcase classname="0.14.5" name="mcp.task.continues"/>
    <testcase classname="0.14.5" name="mcp.task.steers"/>
    <testcase classname="0.14.5" name="mcp.task.from-review"/>
    <testcase classname="0.14.5" name="mcp.task.side-by-side"/>
    <testcase classname="0.14.5" name="mcp.task.cancel"/>
    <testcase classname="0.14.5" name="mcp.task.discard"/>
    <testcase classname="0.14.5" name="mcp.task.survives-kill"/>
    <testcase classname="0.14.5" name="mcp.task.no-second-try"/>
    <testcase classname="0.14.5" name="mcp.task.project-config"/>
    <testcase classname="0.14.5" name="mcp.task.no-repository"/>
    <testcase classname="0.14.5" name="mcp.task.bad-input"/>
    <testcase classname="0.14.5" name="mcp.task.damaged-file"/>
    <testcase classname="0.14.5" name="mcp.task.tree-untouched"/>
    <testcase classname="0.14.5" name="mcp.task.starts-from-tree"/>
    <testcase classname="0.14.5" name="mcp.task.changes"/>
    <testcase classname="0.14.5" name="mcp.task.long-patch"/>
    <testcase classname="0.14.5" name="mcp.task.apply"/>
    <testcase classname="0.14.5" name="mcp.task.conflict"/>
    <testcase classname="0.14.5" name="mcp.task.in-place"/>
    <testcase classname="0.14.5" name="mcp.task.commands-ask"/>
    <testcase classname="0.14.5" name="mcp.task.waiting"/>
    <testcase classname="0.14.5" name="mcp.task.elicitation"/>
    <testcase classname="0.14.5" name="mcp.task.outside-write"/>
    <testcase classname="0.14.5" name="mcp.task.question"/>
    <testcase classname="0.14.5" name="mcp.task.refused"/>
    <testcase classname="0.14.5" name="mcp.task.yolo"/>
    <testcase classname="0.14.5" name="mcp.task.read"/>
    <testcase classname="0.14.5" name="mcp.task.hook-input"/>
    <testcase classname="0.14.5" name="mcp.task.folder"/>
    <testcase classname="0.14.5" name="mcp.task.check"/>
    <testcase classname="0.14.5" name="mcp.task.check-rounds"/>
    <testcase classname="0.14.5" name="mcp.task.one-approval"/>
    <testcase classname="0.14.5" name="mcp.task.allow-list"/>
    <testcase classname="0.14.5" name="mcp.task.dismissed-form"/>
    <testcase classname="0.14.5" name="mcp.task.conflict-resolved"/>
    <testcase classname="0.14.5" name="mcp.task.no-marker"/>
    <testcase classname="0.14.5" name="mcp.task.running-state"/>
    <testcase classname="0.14.5" name="mcp.task.only-allowed"/>
    <testcase classname="0.14.5" name="zcode.finishes"/>
    <testcase classname="0.14.5" name="zcode.stays-up"/>
    <testcase classname="0.14.5" name="zcode.envelope.frames"/>
    <testcase classname="0.14.5" name="zcode.envelope.one-reply"/>
    <testcase classname="0.14.5" name="zcode.envelope.parse-error"/>
    <testcase classname="0.14.5" name="zcode.envelope.no-jsonrpc"/>
    <testcase classname="0.14.5" name="zcode.envelope.unknown-method"/>
    <testcase classname="0.14.5" name="zcode.envelope.strict-params"/>
    <testcase classname="0.14.5" name="zcode.session.create"/>
    <testcase classname="0.14.5" name="zcode.session.unknown"/>
    <testcase classname="0.14.5" name="zcode.session.list"/>
    <testcase classname="0.14.5" name="zcode.turn.history"/>
    <testcase classname="0.14.5" name="zcode.turn.lock"/>
    <testcase classname="0.14.5" name="zcode.events.pushed"><skipped message="unsupported: it has no `session/subscribe`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.events.deltas"><skipped message="unsupported: it has no events"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.events.turn"><skipped message="unsupported: it has no events"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.events.usage"><skipped message="unsupported: it has no events"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.events.tool"><skipped message="unsupported: it has no events"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.events.failure"><skipped message="unsupported: it has no events"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.permission.allow"/>
    <testcase classname="0.14.5" name="zcode.permission.deny"/>
    <testcase classname="0.14.5" name="zcode.question"/>
    <testcase classname="0.14.5" name="zcode.stop.method"/>
    <testcase classname="0.14.5" name="zcode.stop.command"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.steer"><skipped message="unsupported: it has neither `session/steer` nor `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.permission.edit"/>
    <testcase classname="0.14.5" name="zcode.permission.write"/>
    <testcase classname="0.14.5" name="zcode.permission.bash"/>
    <testcase classname="0.14.5" name="zcode.permission.fetch"/>
    <testcase classname="0.14.5" name="zcode.permission.mcp"/>
    <testcase classname="0.14.5" name="zcode.permission.always"/>
    <testcase classname="0.14.5" name="zcode.permission.plan"/>
    <testcase classname="0.14.5" name="zcode.permission.plan-approval"/>
    <testcase classname="0.14.5" name="zcode.permission.allowlist"><skipped message="unsupported: it takes no `toolAllowlist`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.method.attachments"/>
    <testcase classname="0.14.5" name="zcode.method.read-limit"/>
    <testcase classname="0.14.5" name="zcode.method.set-mode"/>
    <testcase classname="0.14.5" name="zcode.method.set-model"><skipped message="unsupported: it has no `session/setModel`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.method.set-thought-level"><skipped message="unsupported: it has no `session/setThoughtLevel`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.method.fork"><skipped message="unsupported: it has no `session/fork`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.method.generate-text"><skipped message="unsupported: it has no `workspace/generateText`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.method.goal"><skipped message="unsupported: it has no `session/goal`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.method.compact"><skipped message="unsupported: it has no `session/compact`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.method.cancel-background-task"><skipped message="unsupported: it has no `session/cancelBackgroundTask`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.method.usage"/>
    <testcase classname="0.14.5" name="zcode.method.capabilities"><skipped message="unsupported: it has no `runtime/capabilities`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.method.mcp-list"><skipped message="unsupported: it has no `mcp/list`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.method.skills"><skipped message="unsupported: it has no `skills/referenceCatalog`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.method.list"/>
    <testcase classname="0.14.5" name="zcode.method.close"><skipped message="unsupported: it has no `session/close`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.method.resume"/>
    <testcase classname="0.14.5" name="zcode.turn.recovers"/>
    <testcase classname="0.14.5" name="zcode.subagent.cancel"><skipped message="unsupported: it runs no sub-agent in the background"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.permission.denylist.create"><skipped message="unsupported: it takes no `toolDenylist`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.permission.denylist.resume"><skipped message="unsupported: it takes no `toolDenylist`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.permission.allowlist.resume"><skipped message="unsupported: it takes no `toolAllowlist`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.method.create-id"><skipped message="unsupported: it takes no `sessionId`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.method.create-untitled"><skipped message="unsupported: it takes no `titleGenerationEnabled`, or has no events"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.method.create-directories"><skipped message="unsupported: it takes no `additionalDirectories`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.method.goal-objective"><skipped message="unsupported: it has no `session/goal`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.needs.params"><skipped message="unsupported: it lacks the param `mcpServers` of `mcp/list`, the param `mode` of `mcp/list` and 61 more"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.needs.fields.turns"><skipped message="unsupported: it lacks the field `assistantMessageId` of `model.streaming`, the field `delta` of `model.streaming` and 74 more"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.needs.fields.sessions"><skipped message="unsupported: it lacks the field `statuses` of `mcp/list`, the field `toolName` of `permission.resolved` and 33 more"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.needs.fields.long-turns"><skipped message="unsupported: it lacks the field `origin.agentId` of `interaction/requestPermission`, the field `origin.childSessionId` of `interaction/requestPermission` and 39 more"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.needs.fields.v4"><skipped message="unsupported: it lacks the field `messages.info.metadata.inputIntent.planEnabled` of `snapshot`, the field `result.applied` of `v4/command` and 32 more"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.v4.accepted"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.v4.frames"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.v4.rows-range"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.v4.duplicate"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.v4.stale"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.v4.permission"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.v4.steer"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.v4.rewind.files"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.v4.rewind.keeps-edits"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.v4.edit-and-retry"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.v4.edit-settings"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.v4.fork"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.v4.rename"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.v4.delete"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.headless.json"/>
    <testcase classname="0.14.5" name="zcode.headless.stream"><skipped message="unsupported: it has no `--output-format`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.headless.denies"><skipped message="unsupported: it has no `--output-format`"></skipped></testcase>
    <testcase classname="0.14.5" name="zcode.headless.failure"/>
    <testcase classname="0.14.5" name="zcode.headless.resume"/>
  </testsuite>
  <testsuite name="0.14.5+events" tests="419" failures="0" errors="0" skipped="104">
    <testcase classname="0.14.5+events" name="acp.startup.warnings-shown"/>
    <testcase classname="0.14.5+events" name="acp.initialize.version"/>
    <testcase classname="0.14.5+events" name="acp.initialize.auth-method"/>
    <testcase classname="0.14.5+events" name="acp.setup.no-zcode"/>
    <testcase classname="0.14.5+events" name="acp.setup.no-provider"/>
    <testcase classname="0.14.5+events" name="acp.provider.environment"/>
    <testcase classname="0.14.5+events" name="acp.provider.saved"/>
    <testcase classname="0.14.5+events" name="acp.provider.stale-url"/>
    <testcase classname="0.14.5+events" name="acp.provider.files"/>
    <testcase classname="0.14.5+events" name="acp.text.exact"/>
    <testcase classname="0.14.5+events" name="acp.text.thoughts"/>
    <testcase classname="0.14.5+events" name="acp.text.streams"/>
    <testcase classname="0.14.5+events" name="acp.turn.ends"/>
    <testcase classname="0.14.5+events" name="acp.turn.back-to-back"/>
    <testcase classname="0.14.5+events" name="acp.turn.nothing-after"/>
    <testcase classname="0.14.5+events" name="acp.turn.unasked"><skipped message="unsupported: this build pushes no events"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.sessions.never-cross"/>
    <testcase classname="0.14.5+events" name="acp.sessions.side-by-side"/>
    <testcase classname="0.14.5+events" name="acp.turn.outlasts-compaction"/>
    <testcase classname="0.14.5+events" name="acp.turn.outlasts-overflow"/>
    <testcase classname="0.14.5+events" name="acp.turn.outlasts-output-limit"/>
    <testcase classname="0.14.5+events" name="acp.turn.outlasts-broken-stream"/>
    <testcase classname="0.14.5+events" name="acp.turn.outlasts-stop-hook"/>
    <testcase classname="0.14.5+events" name="acp.text.streams-after-pause"><skipped message="unsupported: this build pushes no events"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.text.discarded"/>
    <testcase classname="0.14.5+events" name="acp.tools.exit-code"><skipped message="unsupported: this build gives no exit code"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.tools.lifecycle"/>
    <testcase classname="0.14.5+events" name="acp.tools.announced-once"/>
    <testcase classname="0.14.5+events" name="acp.tools.true-state"/>
    <testcase classname="0.14.5+events" name="acp.tools.kind"/>
    <testcase classname="0.14.5+events" name="acp.tools.described"/>
    <testcase classname="0.14.5+events" name="acp.tools.absolute-paths"/>
    <testcase classname="0.14.5+events" name="acp.tools.diffs"/>
    <testcase classname="0.14.5+events" name="acp.tools.diffs-unasked"/>
    <testcase classname="0.14.5+events" name="acp.tools.output"/>
    <testcase classname="0.14.5+events" name="acp.tools.live-output"/>
    <testcase classname="0.14.5+events" name="acp.tools.terminal"/>
    <testcase classname="0.14.5+events" name="acp.permission.explicit-allow"/>
    <testcase classname="0.14.5+events" name="acp.permission.announced"/>
    <testcase classname="0.14.5+events" name="acp.permission.pending"/>
    <testcase classname="0.14.5+events" name="acp.permission.by-default"/>
    <testcase classname="0.14.5+events" name="acp.permission.allow"/>
    <testcase classname="0.14.5+events" name="acp.permission.reject"/>
    <testcase classname="0.14.5+events" name="acp.permission.unknown-option"/>
    <testcase classname="0.14.5+events" name="acp.permission.cancelled"/>
    <testcase classname="0.14.5+events" name="acp.question.as-permission"/>
    <testcase classname="0.14.5+events" name="acp.question.as-elicitation"/>
    <testcase classname="0.14.5+events" name="acp.plan-approval.as-permission"/>
    <testcase classname="0.14.5+events" name="acp.plan-approval.as-elicitation"/>
    <testcase classname="0.14.5+events" name="acp.approval.hook-input"/>
    <testcase classname="0.14.5+events" name="acp.approval.unaltered"/>
    <testcase classname="0.14.5+events" name="acp.approval.folder"/>
    <testcase classname="0.14.5+events" name="acp.plan.entries"/>
    <testcase classname="0.14.5+events" name="acp.usage.context-fill"/>
    <testcase classname="0.14.5+events" name="acp.usage.turn-total"/>
    <testcase classname="0.14.5+events" name="acp.usage.after-compaction"/>
    <testcase classname="0.14.5+events" name="acp.compaction.told"/>
    <testcase classname="0.14.5+events" name="acp.auth.status"/>
    <testcase classname="0.14.5+events" name="acp.auth.logout"/>
    <testcase classname="0.14.5+events" name="acp.title.set"><skipped message="unsupported: this build cannot rename a session"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.title.refused"/>
    <testcase classname="0.14.5+events" name="acp.cancel.stop-reason"/>
    <testcase classname="0.14.5+events" name="acp.cancel.stops-work"/>
    <testcase classname="0.14.5+events" name="acp.cancel.ignored-stop"/>
    <testcase classname="0.14.5+events" name="acp.cancel.next-prompt"/>
    <testcase classname="0.14.5+events" name="acp.cancel.by-close"/>
    <testcase classname="0.14.5+events" name="acp.prompt.links"/>
    <testcase classname="0.14.5+events" name="acp.prompt.embedded"/>
    <testcase classname="0.14.5+events" name="acp.prompt.image"/>
    <testcase classname="0.14.5+events" name="acp.prompt.nothing-dropped"/>
    <testcase classname="0.14.5+events" name="acp.prompt.not-a-command"/>
    <testcase classname="0.14.5+events" name="acp.prompt.empty"/>
    <testcase classname="0.14.5+events" name="acp.prompt.mcp-servers"/>
    <testcase classname="0.14.5+events" name="acp.session.servers-added"/>
    <testcase classname="0.14.5+events" name="acp.session.additional-directories"><skipped message="unsupported: this build takes one folder"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.session.history-as-seen"/>
    <testcase classname="0.14.5+events" name="acp.session.reply-first"/>
    <testcase classname="0.14.5+events" name="acp.session.title"/>
    <testcase classname="0.14.5+events" name="acp.session.commands"/>
    <testcase classname="0.14.5+events" name="acp.session.list"/>
    <testcase classname="0.14.5+events" name="acp.session.load"/>
    <testcase classname="0.14.5+events" name="acp.session.resume"/>
    <testcase classname="0.14.5+events" name="acp.session.resume-keeps-model"/>
    <testcase classname="0.14.5+events" name="acp.mode.guarded"/>
    <testcase classname="0.14.5+events" name="acp.thought-level.refused"><skipped message="unsupported: this build has no session/setThoughtLevel"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.mode.set"/>
    <testcase classname="0.14.5+events" name="acp.mode.unknown"/>
    <testcase classname="0.14.5+events" name="acp.mode.not-inherited"/>
    <testcase classname="0.14.5+events" name="acp.mode.from-environment"/>
    <testcase classname="0.14.5+events" name="acp.mode.follows-plan"/>
    <testcase classname="0.14.5+events" name="acp.option.mode"/>
    <testcase classname="0.14.5+events" name="acp.option.model"/>
    <testcase classname="0.14.5+events" name="acp.option.thought-level"><skipped message="unsupported: this build has no session/setThoughtLevel"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.option.set-model"/>
    <testcase classname="0.14.5+events" name="acp.session.never-lost"/>
    <testcase classname="0.14.5+events" name="acp.session.load-unprompted"/>
    <testcase classname="0.14.5+events" name="acp.session.model-retired"/>
    <testcase classname="0.14.5+events" name="acp.mode.plan-over-yolo"/>
    <testcase classname="0.14.5+events" name="acp.mode.plan-kept"/>
    <testcase classname="0.14.5+events" name="acp.mode.true-after-load"/>
    <testcase classname="0.14.5+events" name="acp.failure.never-success"/>
    <testcase classname="0.14.5+events" name="acp.failure.reason"/>
    <testcase classname="0.14.5+events" name="acp.failure.deepest-cause"/>
    <testcase classname="0.14.5+events" name="acp.failure.transient"/>
    <testcase classname="0.14.5+events" name="acp.failure.wait-unit"/>
    <testcase classname="0.14.5+events" name="acp.failure.bad-key"/>
    <testcase classname="0.14.5+events" name="acp.failure.data"/>
    <testcase classname="0.14.5+events" name="acp.failure.retry-after"/>
    <testcase classname="0.14.5+events" name="acp.failure.not-retried"/>
    <testcase classname="0.14.5+events" name="acp.failure.session-survives"/>
    <testcase classname="0.14.5+events" name="acp.failure.retries-shown"/>
    <testcase classname="0.14.5+events" name="acp.failure.of-goal"><skipped message="unsupported: this build has no goals"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.failure.unprompted"><skipped message="unsupported: this build pushes no events"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.notice.where-offered"><skipped message="unsupported: this build pushes no events"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.fault.unknown-event"/>
    <testcase classname="0.14.5+events" name="acp.fault.lose-next-event"/>
    <testcase classname="0.14.5+events" name="acp.fault.repeat-next-event"/>
    <testcase classname="0.14.5+events" name="acp.fault.delay-next-event"/>
    <testcase classname="0.14.5+events" name="acp.fault.lose-turn-end"/>
    <testcase classname="0.14.5+events" name="acp.fault.junk-line"/>
    <testcase classname="0.14.5+events" name="acp.fault.huge-frame"/>
    <testcase classname="0.14.5+events" name="acp.fault.non-object-line"/>
    <testcase classname="0.14.5+events" name="acp.fault.invalid-utf8"/>
    <testcase classname="0.14.5+events" name="acp.fault.unknown-request"/>
    <testcase classname="0.14.5+events" name="acp.fault.unknown-request-refused"/>
    <testcase classname="0.14.5+events" name="acp.fault.unloaded-session"/>
    <testcase classname="0.14.5+events" name="acp.crash.reported"/>
    <testcase classname="0.14.5+events" name="acp.crash.recovers"/>
    <testcase classname="0.14.5+events" name="acp.stall.bounded"/>
    <testcase classname="0.14.5+events" name="acp.stall.not-while-moving"/>
    <testcase classname="0.14.5+events" name="acp.finishes"/>
    <testcase classname="0.14.5+events" name="acp.rpc.one-reply"/>
    <testcase classname="0.14.5+events" name="acp.rpc.only-frames"/>
    <testcase classname="0.14.5+events" name="acp.keys.never-leak"/>
    <testcase classname="0.14.5+events" name="acp.exit.no-process"/>
    <testcase classname="0.14.5+events" name="acp.exit.no-files"/>
    <testcase classname="0.14.5+events" name="acp.zcode.requests-answered"/>
    <testcase classname="0.14.5+events" name="acp.zcode.stays-up"/>
    <testcase classname="0.14.5+events" name="acp.zcode.envelope"/>
    <testcase classname="0.14.5+events" name="acp.schema.valid"/>
    <testcase classname="0.14.5+events" name="acp.schema.extras-in-meta"/>
    <testcase classname="0.14.5+events" name="acp.updates.advertised-only"/>
    <testcase classname="0.14.5+events" name="acp.replay.faithful"/>
    <testcase classname="0.14.5+events" name="acp.errors.well-formed"/>
    <testcase classname="0.14.5+events" name="acp.errors.unknown-method"/>
    <testcase classname="0.14.5+events" name="acp.errors.bad-json"/>
    <testcase classname="0.14.5+events" name="acp.errors.unknown-session"/>
    <testcase classname="0.14.5+events" name="acp.steering.injected"><skipped message="unsupported: this build cannot steer, so the words start the next turn"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.steering.unread"/>
    <testcase classname="0.14.5+events" name="acp.steering.idle"/>
    <testcase classname="0.14.5+events" name="acp.ext.session.steer"><skipped message="unsupported: this build has no session/steer"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.ext.session.set-mode"/>
    <testcase classname="0.14.5+events" name="acp.ext.session.set-model"/>
    <testcase classname="0.14.5+events" name="acp.ext.session.set-thought-level"><skipped message="unsupported: this build has no session/setThoughtLevel"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.ext.session.fork"><skipped message="unsupported: this build has no session/fork"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.ext.session.goal"><skipped message="unsupported: this build has no session/goal"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.ext.session.cancel-background-task"><skipped message="unsupported: this build has no session/cancelBackgroundTask"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.ext.session.rewind"><skipped message="unsupported: this build has no session/rewind"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.ext.session.rewind-cascade"><skipped message="unsupported: this build has no session/rewindCascade"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.ext.session.compact"><skipped message="unsupported: this build has no session/compact"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.ext.prompt.enhance"><skipped message="unsupported: this build has no prompt/enhance"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.ext.prompt.enhance.start"><skipped message="unsupported: this build has no prompt/enhance/start"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.ext.prompt.enhance.cancel"><skipped message="unsupported: this build has no prompt/enhance/cancel"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.ext.workspace.read-state"/>
    <testcase classname="0.14.5+events" name="acp.ext.workspace.generate-text"><skipped message="unsupported: this build has no workspace/generateText"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.ext.workspace.set-default-model"><skipped message="unsupported: this build has no workspace/setDefaultModel"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.ext.workspace.set-default-mode"><skipped message="unsupported: this build has no workspace/setDefaultMode"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.ext.workspace.set-default-thought-level"><skipped message="unsupported: this build has no workspace/setDefaultThoughtLevel"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.ext.workspace.upsert-model-provider"><skipped message="unsupported: this build has no workspace/upsertModelProvider"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.ext.workspace.remove-model-provider"><skipped message="unsupported: this build has no workspace/removeModelProvider"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.ext.session.update-runtime-model-config"><skipped message="unsupported: this build has no session/updateRuntimeModelConfig"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.ext.workspace.update-provider-registry"><skipped message="unsupported: this build has no workspace/updateProviderRegistry"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.session.fork"><skipped message="unsupported: this build has no session/fork"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.ext.compact-waits"><skipped message="unsupported: no session/compact here"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.ext.goal-waits"><skipped message="unsupported: no session/goal here"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.ext.both-names"/>
    <testcase classname="0.14.5+events" name="acp.ext.advertised"/>
    <testcase classname="0.14.5+events" name="acp.ext.says-unsupported"/>
    <testcase classname="0.14.5+events" name="acp.ext.missing-param"/>
    <testcase classname="0.14.5+events" name="acp.subagent.asks-late"><skipped message="unsupported: this build pushes no events"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.subagent.cancelled"><skipped message="unsupported: this build pushes no events"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.subagent.not-listed"><skipped message="unsupported: this build pushes no events"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.subagent.nested"><skipped message="unsupported: this build pushes no events"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.subagent.child-session"><skipped message="unsupported: this build pushes no events"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.task.start-to-end"><skipped message="unsupported: this build pushes no events"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.task.stop"><skipped message="unsupported: this build pushes no events"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.undo.previews"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.undo.restores"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.undo.names-conflict"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.undo.keeps-edits"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.retry.runs-again"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.retry.asks-first"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.retry.replaces"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.session.delete"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.undo.skips-no-turn"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.retry.keeps-mode"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.retry.keeps-attachments"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.retry.ignores-open-file"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.fork.keeps-edits"><skipped message="unsupported: this build has no session/fork"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.rewind.keeps-edits"><skipped message="unsupported: this build has no session/rewind"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.command.with-attachment"/>
    <testcase classname="0.14.5+events" name="acp.command.rename-early"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.command.no-model-call"/>
    <testcase classname="0.14.5+events" name="acp.command.status"/>
    <testcase classname="0.14.5+events" name="acp.command.usage"/>
    <testcase classname="0.14.5+events" name="acp.command.mcp"><skipped message="unsupported: this build has no mcp/list"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.command.rename"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.command.help"/>
    <testcase classname="0.14.5+events" name="acp.command.misused"/>
    <testcase classname="0.14.5+events" name="acp.command.users-own-wins"/>
    <testcase classname="0.14.5+events" name="acp.command.skills"><skipped message="unsupported: this build lists no skills"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.command.review"/>
    <testcase classname="0.14.5+events" name="acp.effects.choices"/>
    <testcase classname="0.14.5+events" name="acp.effects.prompt"/>
    <testcase classname="0.14.5+events" name="acp.effects.conversation"/>
    <testcase classname="0.14.5+events" name="acp.effects.summary"/>
    <testcase classname="0.14.5+events" name="acp.effects.consent"/>
    <testcase classname="0.14.5+events" name="acp.effects.disk"/>
    <testcase classname="0.14.5+events" name="acp.effects.tool-results"/>
    <testcase classname="0.14.5+events" name="acp.effects.model-calls"/>
    <testcase classname="0.14.5+events" name="acp.effects.turn-told"/>
    <testcase classname="0.14.5+events" name="acp.effects.session-told"/>
    <testcase classname="0.14.5+events" name="acp.client.seen-and-given"/>
    <testcase classname="0.14.5+events" name="acp.client.yes-counts"/>
    <testcase classname="0.14.5+events" name="acp.client.question-shown"/>
    <testcase classname="0.14.5+events" name="acp.client.one-line-titles"/>
    <testcase classname="0.14.5+events" name="acp.client.undo-shown"><skipped message="unsupported: this build has no v4/conversation/fileRewindPreview"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.client.subagent-seen"><skipped message="unsupported: this build pushes no events"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.client.own-turn-seen"><skipped message="unsupported: this build pushes no events"></skipped></testcase>
    <testcase classname="0.14.5+events" name="acp.client.no-colour-codes"/>
    <testcase classname="0.14.5+events" name="acp.client.subagent-kind"/>
    <testcase classname="0.14.5+events" name="acp.client.refusal-explained"/>
    <testcase classname="0.14.5+events" name="acp.client.error-apart"/>
    <testcase classname="0.14.5+events" name="acp.client.quiet-stderr"/>
    <testcase classname="0.14.5+events" name="acp.client.list-readable"/>
    <testcase classname="0.14.5+events" name="mcp.finishes"/>
    <testcase classname="0.14.5+events" name="mcp.rpc.one-reply"/>
    <testcase classname="0.14.5+events" name="mcp.rpc.only-frames"/>
    <testcase classname="0.14.5+events" name="mcp.keys.never-leak"/>
    <testcase classname="0.14.5+events" name="mcp.exit.no-process"/>
    <testcase classname="0.14.5+events" name="mcp.exit.no-files"/>
    <testcase classname="0.14.5+events" name="mcp.zcode.requests-answered"/>
    <testcase classname="0.14.5+events" name="mcp.zcode.stays-up"/>
    <testcase classname="0.14.5+events" name="mcp.zcode.envelope"/>
    <testcase classname="0.14.5+events" name="mcp.revision.2024-11-05"/>
    <testcase classname="0.14.5+events" name="mcp.revision.2025-03-26"/>
    <testcase classname="0.14.5+events" name="mcp.revision.2025-06-18"/>
    <testcase classname="0.14.5+events" name="mcp.revision.2025-11-25"/>
    <testcase classname="0.14.5+events" name="mcp.revision.2026-07-28"/>
    <testcase classname="0.14.5+events" name="mcp.rpc.schema"/>
    <testcase classname="0.14.5+events" name="mcp.rpc.unknown"/>
    <testcase classname="0.14.5+events" name="mcp.rpc.bad-line"/>
    <testcase classname="0.14.5+events" name="mcp.rpc.long-line"/>
    <testcase classname="0.14.5+events" name="mcp.tools.review-input"/>
    <testcase classname="0.14.5+events" name="mcp.tools.annotations"/>
    <testcase classname="0.14.5+events" name="mcp.tools.instructions"/>
    <testcase classname="0.14.5+events" name="mcp.tools.bad-input"/>
    <testcase classname="0.14.5+events" name="mcp.tools.capabilities"/>
    <testcase classname="0.14.5+events" name="mcp.review.text"/>
    <testcase classname="0.14.5+events" name="mcp.review.structured"/>
    <testcase classname="0.14.5+events" name="mcp.review.input"/>
    <testcase classname="0.14.5+events" name="mcp.review.large-input"/>
    <testcase classname="0.14.5+events" name="mcp.review.language"/>
    <testcase classname="0.14.5+events" name="mcp.review.missing-file"/>
    <testcase classname="0.14.5+events" name="mcp.review.model"/>
    <testcase classname="0.14.5+events" name="mcp.review.no-title"/>
    <testcase classname="0.14.5+events" name="mcp.git.working-tree"/>
    <testcase classname="0.14.5+events" name="mcp.git.staged"/>
    <testcase classname="0.14.5+events" name="mcp.git.range"/>
    <testcase classname="0.14.5+events" name="mcp.git.no-options"/>
    <testcase classname="0.14.5+events" name="mcp.read-only.files"/>
    <testcase classname="0.14.5+events" name="mcp.read-only.mode"/>
    <testcase classname="0.14.5+events" name="mcp.read-only.tool-list"><skipped message="unsupported: this ZCode takes no toolAllowlist"></skipped></testcase>
    <testcase classname="0.14.5+events" name="mcp.read-only.no-servers"/>
    <testcase classname="0.14.5+events" name="mcp.read-only.project-config"/>
    <testcase classname="0.14.5+events" name="mcp.read-only.project-servers"/>
    <testcase classname="0.14.5+events" name="mcp.read-only.home-folder"/>
    <testcase classname="0.14.5+events" name="mcp.read-only.trusted-config"/>
    <testcase classname="0.14.5+events" name="mcp.progress.sent"/>
    <testcase classname="0.14.5+events" name="mcp.progress.orderly"/>
    <testcase classname="0.14.5+events" name="mcp.ping.during-call"/>
    <testcase classname="0.14.5+events" name="mcp.cancel.no-result"/>
    <testcase classname="0.14.5+events" name="mcp.cancel.stops-work"/>
    <testcase classname="0.14.5+events" name="mcp.cancel.frees-slot"/>
    <testcase classname="0.14.5+events" name="mcp.job.result"/>
    <testcase classname="0.14.5+events" name="mcp.job.cancel"/>
    <testcase classname="0.14.5+events" name="mcp.failure.reported"/>
    <testcase classname="0.14.5+events" name="mcp.failure.code"/>
    <testcase classname="0.14.5+events" name="mcp.failure.recovers"/>
    <testcase classname="0.14.5+events" name="mcp.retry.rate-limit"/>
    <testcase classname="0.14.5+events" name="mcp.retry.nothing-else"/>
    <testcase classname="0.14.5+events" name="mcp.retry.waits"/>
    <testcase classname="0.14.5+events" name="mcp.lock.exclusive"/>
    <testcase classname="0.14.5+events" name="mcp.lock.killed-owner"/>
    <testcase classname="0.14.5+events" name="mcp.task.state"/>
    <testcase classname="0.14.5+events" name="mcp.task.annotations"/>
    <testcase classname="0.14.5+events" name="mcp.task.off"/>
    <testcase classname="0.14.5+events" name="mcp.task.continues"/>
    <testcase classname="0.14.5+events" name="mcp.task.steers"/>
    <testcase classname="0.14.5+events" name="mcp.task.from-review"/>
    <testcase classname="0.14.5+events" name="mcp.task.side-by-side"/>
    <testcase classname="0.14.5+events" name="mcp.task.cancel"/>
    <testcase classname="0.14.5+events" name="mcp.task.discard"/>
    <testcase classname="0.14.5+events" name="mcp.task.survives-kill"/>
    <testcase classname="0.14.5+events" name="mcp.task.no-second-try"/>
    <testcase classname="0.14.5+events" name="mcp.task.project-config"/>
    <testcase classname="0.14.5+events" name="mcp.task.no-repository"/>
    <testcase classname="0.14.5+events" name="mcp.task.bad-input"/>
    <testcase classname="0.14.5+events" name="mcp.task.damaged-file"/>
    <testcase classname="0.14.5+events" name="mcp.task.tree-untouched"/>
    <testcase classname="0.14.5+events" name="mcp.task.starts-from-tree"/>
    <testcase classname="0.14.5+events" name="mcp.task.changes"/>
    <testcase classname="0.14.5+events" name="mcp.task.long-patch"/>
    <testcase classname="0.14.5+events" name="mcp.task.apply"/>
    <testcase classname="0.14.5+events" name="mcp.task.conflict"/>
    <testcase classname="0.14.5+events" name="mcp.task.in-place"/>
    <testcase classname="0.14.5+events" name="mcp.task.commands-ask"/>
    <testcase classname="0.14.5+events" name="mcp.task.waiting"/>
    <testcase classname="0.14.5+events" name="mcp.task.elicitation"/>
    <testcase classname="0.14.5+events" name="mcp.task.outside-write"/>
    <testcase classname="0.14.5+events" name="mcp.task.question"/>
    <testcase classname="0.14.5+events" name="mcp.task.refused"/>
    <testcase classname="0.14.5+events" name="mcp.task.yolo"/>
    <testcase classname="0.14.5+events" name="mcp.task.read"/>
    <testcase classname="0.14.5+events" name="mcp.task.hook-input"/>
    <testcase classname="0.14.5+events" name="mcp.task.folder"/>
    <testcase classname="0.14.5+events" name="mcp.task.check"/>
    <testcase classname="0.14.5+events" name="mcp.task.check-rounds"/>
    <testcase classname="0.14.5+events" name="mcp.task.one-approval"/>
    <testcase classname="0.14.5+events" name="mcp.task.allow-list"/>
    <testcase classname="0.14.5+events" name="mcp.task.dismissed-form"/>
    <testcase classname="0.14.5+events" name="mcp.task.conflict-resolved"/>
    <testcase classname="0.14.5+events" name="mcp.task.no-marker"/>
    <testcase classname="0.14.5+events" name="mcp.task.running-state"/>
    <testcase classname="0.14.5+events" name="mcp.task.only-allowed"/>
    <testcase classname="0.14.5+events" name="zcode.finishes"/>
    <testcase classname="0.14.5+events" name="zcode.stays-up"/>
    <testcase classname="0.14.5+events" name="zcode.envelope.frames"/>
    <testcase classname="0.14.5+events" name="zcode.envelope.one-reply"/>
    <testcase classname="0.14.5+events" name="zcode.envelope.parse-error"/>
    <testcase classname="0.14.5+events" name="zcode.envelope.no-jsonrpc"/>
    <testcase classname="0.14.5+events" name="zcode.envelope.unknown-method"/>
    <testcase classname="0.14.5+events" name="zcode.envelope.strict-params"/>
    <testcase classname="0.14.5+events" name="zcode.session.create"/>
    <testcase classname="0.14.5+events" name="zcode.session.unknown"/>
    <testcase classname="0.14.5+events" name="zcode.session.list"/>
    <testcase classname="0.14.5+events" name="zcode.turn.history"/>
    <testcase classname="0.14.5+events" name="zcode.turn.lock"/>
    <testcase classname="0.14.5+events" name="zcode.events.pushed"><skipped message="unsupported: it has no `session/subscribe`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.events.deltas"/>
    <testcase classname="0.14.5+events" name="zcode.events.turn"/>
    <testcase classname="0.14.5+events" name="zcode.events.usage"/>
    <testcase classname="0.14.5+events" name="zcode.events.tool"/>
    <testcase classname="0.14.5+events" name="zcode.events.failure"/>
    <testcase classname="0.14.5+events" name="zcode.permission.allow"/>
    <testcase classname="0.14.5+events" name="zcode.permission.deny"/>
    <testcase classname="0.14.5+events" name="zcode.question"/>
    <testcase classname="0.14.5+events" name="zcode.stop.method"/>
    <testcase classname="0.14.5+events" name="zcode.stop.command"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.steer"><skipped message="unsupported: it has neither `session/steer` nor `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.permission.edit"/>
    <testcase classname="0.14.5+events" name="zcode.permission.write"/>
    <testcase classname="0.14.5+events" name="zcode.permission.bash"/>
    <testcase classname="0.14.5+events" name="zcode.permission.fetch"/>
    <testcase classname="0.14.5+events" name="zcode.permission.mcp"/>
    <testcase classname="0.14.5+events" name="zcode.permission.always"/>
    <testcase classname="0.14.5+events" name="zcode.permission.plan"/>
    <testcase classname="0.14.5+events" name="zcode.permission.plan-approval"/>
    <testcase classname="0.14.5+events" name="zcode.permission.allowlist"><skipped message="unsupported: it takes no `toolAllowlist`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.method.attachments"/>
    <testcase classname="0.14.5+events" name="zcode.method.read-limit"/>
    <testcase classname="0.14.5+events" name="zcode.method.set-mode"/>
    <testcase classname="0.14.5+events" name="zcode.method.set-model"/>
    <testcase classname="0.14.5+events" name="zcode.method.set-thought-level"><skipped message="unsupported: it has no `session/setThoughtLevel`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.method.fork"><skipped message="unsupported: it has no `session/fork`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.method.generate-text"><skipped message="unsupported: it has no `workspace/generateText`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.method.goal"><skipped message="unsupported: it has no `session/goal`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.method.compact"><skipped message="unsupported: it has no `session/compact`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.method.cancel-background-task"><skipped message="unsupported: it has no `session/cancelBackgroundTask`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.method.usage"/>
    <testcase classname="0.14.5+events" name="zcode.method.capabilities"><skipped message="unsupported: it has no `runtime/capabilities`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.method.mcp-list"><skipped message="unsupported: it has no `mcp/list`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.method.skills"><skipped message="unsupported: it has no `skills/referenceCatalog`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.method.list"/>
    <testcase classname="0.14.5+events" name="zcode.method.close"><skipped message="unsupported: it has no `session/close`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.method.resume"/>
    <testcase classname="0.14.5+events" name="zcode.turn.recovers"/>
    <testcase classname="0.14.5+events" name="zcode.subagent.cancel"><skipped message="unsupported: it runs no sub-agent in the background"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.permission.denylist.create"><skipped message="unsupported: it takes no `toolDenylist`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.permission.denylist.resume"><skipped message="unsupported: it takes no `toolDenylist`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.permission.allowlist.resume"><skipped message="unsupported: it takes no `toolAllowlist`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.method.create-id"><skipped message="unsupported: it takes no `sessionId`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.method.create-untitled"/>
    <testcase classname="0.14.5+events" name="zcode.method.create-directories"><skipped message="unsupported: it takes no `additionalDirectories`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.method.goal-objective"><skipped message="unsupported: it has no `session/goal`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.needs.params"><skipped message="unsupported: it lacks the param `mcpServers` of `mcp/list`, the param `mode` of `mcp/list` and 58 more"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.needs.fields.turns"><skipped message="unsupported: it lacks the field `eventSeq` of `session/subscribe`, the field `messages.info.error.data.attribution.providerErrorCode` of `snapshot` and 22 more"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.needs.fields.sessions"><skipped message="unsupported: it lacks the field `statuses` of `mcp/list`, the field `independentPlanState` of `runtime/capabilities` and 29 more"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.needs.fields.long-turns"><skipped message="unsupported: it lacks the field `origin.agentId` of `interaction/requestPermission`, the field `origin.childSessionId` of `interaction/requestPermission` and 32 more"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.needs.fields.v4"><skipped message="unsupported: it lacks the field `messages.info.metadata.inputIntent.planEnabled` of `snapshot`, the field `result.applied` of `v4/command` and 32 more"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.v4.accepted"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.v4.frames"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.v4.rows-range"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.v4.duplicate"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.v4.stale"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.v4.permission"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.v4.steer"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.v4.rewind.files"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.v4.rewind.keeps-edits"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.v4.edit-and-retry"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.v4.edit-settings"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.v4.fork"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.v4.rename"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.v4.delete"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.headless.json"/>
    <testcase classname="0.14.5+events" name="zcode.headless.stream"><skipped message="unsupported: it has no `--output-format`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.headless.denies"><skipped message="unsupported: it has no `--output-format`"></skipped></testcase>
    <testcase classname="0.14.5+events" name="zcode.headless.failure"/>
    <testcase classname="0.14.5+events" name="zcode.headless.resume"/>
  </testsuite>
  <testsuite name="0.14.8" tests="419" failures="0" errors="0" skipped="70">
    <testcase classname="0.14.8" name="acp.startup.warnings-shown"/>
    <testcase classname="0.14.8" name="acp.initialize.version"/>
    <testcase classname="0.14.8" name="acp.initialize.auth-method"/>
    <testcase classname="0.14.8" name="acp.setup.no-zcode"/>
    <testcase classname="0.14.8" name="acp.setup.no-provider"/>
    <testcase classname="0.14.8" name="acp.provider.environment"/>
    <testcase classname="0.14.8" name="acp.provider.saved"/>
    <testcase classname="0.14.8" name="acp.provider.stale-url"/>
    <testcase classname="0.14.8" name="acp.provider.files"/>
    <testcase classname="0.14.8" name="acp.text.exact"/>
    <testcase classname="0.14.8" name="acp.text.thoughts"/>
    <testcase classname="0.14.8" name="acp.text.streams"/>
    <testcase classname="0.14.8" name="acp.turn.ends"/>
    <testcase classname="0.14.8" name="acp.turn.back-to-back"/>
    <testcase classname="0.14.8" name="acp.turn.nothing-after"/>
    <testcase classname="0.14.8" name="acp.turn.unasked"/>
    <testcase classname="0.14.8" name="acp.sessions.never-cross"/>
    <testcase classname="0.14.8" name="acp.sessions.side-by-side"/>
    <testcase classname="0.14.8" name="acp.turn.outlasts-compaction"/>
    <testcase classname="0.14.8" name="acp.turn.outlasts-overflow"/>
    <testcase classname="0.14.8" name="acp.turn.outlasts-output-limit"/>
    <testcase classname="0.14.8" name="acp.turn.outlasts-broken-stream"/>
    <testcase classname="0.14.8" name="acp.turn.outlasts-stop-hook"/>
    <testcase classname="0.14.8" name="acp.text.streams-after-pause"/>
    <testcase classname="0.14.8" name="acp.text.discarded"/>
    <testcase classname="0.14.8" name="acp.tools.exit-code"><skipped message="unsupported: this build gives no exit code"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.tools.lifecycle"/>
    <testcase classname="0.14.8" name="acp.tools.announced-once"/>
    <testcase classname="0.14.8" name="acp.tools.true-state"/>
    <testcase classname="0.14.8" name="acp.tools.kind"/>
    <testcase classname="0.14.8" name="acp.tools.described"/>
    <testcase classname="0.14.8" name="acp.tools.absolute-paths"/>
    <testcase classname="0.14.8" name="acp.tools.diffs"/>
    <testcase classname="0.14.8" name="acp.tools.diffs-unasked"/>
    <testcase classname="0.14.8" name="acp.tools.output"/>
    <testcase classname="0.14.8" name="acp.tools.live-output"/>
    <testcase classname="0.14.8" name="acp.tools.terminal"/>
    <testcase classname="0.14.8" name="acp.permission.explicit-allow"/>
    <testcase classname="0.14.8" name="acp.permission.announced"/>
    <testcase classname="0.14.8" name="acp.permission.pending"/>
    <testcase classname="0.14.8" name="acp.permission.by-default"/>
    <testcase classname="0.14.8" name="acp.permission.allow"/>
    <testcase classname="0.14.8" name="acp.permission.reject"/>
    <testcase classname="0.14.8" name="acp.permission.unknown-option"/>
    <testcase classname="0.14.8" name="acp.permission.cancelled"/>
    <testcase classname="0.14.8" name="acp.question.as-permission"/>
    <testcase classname="0.14.8" name="acp.question.as-elicitation"/>
    <testcase classname="0.14.8" name="acp.plan-approval.as-permission"/>
    <testcase classname="0.14.8" name="acp.plan-approval.as-elicitation"/>
    <testcase classname="0.14.8" name="acp.approval.hook-input"/>
    <testcase classname="0.14.8" name="acp.approval.unaltered"/>
    <testcase classname="0.14.8" name="acp.approval.folder"/>
    <testcase classname="0.14.8" name="acp.plan.entries"/>
    <testcase classname="0.14.8" name="acp.usage.context-fill"/>
    <testcase classname="0.14.8" name="acp.usage.turn-total"/>
    <testcase classname="0.14.8" name="acp.usage.after-compaction"/>
    <testcase classname="0.14.8" name="acp.compaction.told"/>
    <testcase classname="0.14.8" name="acp.auth.status"/>
    <testcase classname="0.14.8" name="acp.auth.logout"/>
    <testcase classname="0.14.8" name="acp.title.set"><skipped message="unsupported: this build cannot rename a session"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.title.refused"/>
    <testcase classname="0.14.8" name="acp.cancel.stop-reason"/>
    <testcase classname="0.14.8" name="acp.cancel.stops-work"/>
    <testcase classname="0.14.8" name="acp.cancel.ignored-stop"/>
    <testcase classname="0.14.8" name="acp.cancel.next-prompt"/>
    <testcase classname="0.14.8" name="acp.cancel.by-close"/>
    <testcase classname="0.14.8" name="acp.prompt.links"/>
    <testcase classname="0.14.8" name="acp.prompt.embedded"/>
    <testcase classname="0.14.8" name="acp.prompt.image"/>
    <testcase classname="0.14.8" name="acp.prompt.nothing-dropped"/>
    <testcase classname="0.14.8" name="acp.prompt.not-a-command"/>
    <testcase classname="0.14.8" name="acp.prompt.empty"/>
    <testcase classname="0.14.8" name="acp.prompt.mcp-servers"/>
    <testcase classname="0.14.8" name="acp.session.servers-added"/>
    <testcase classname="0.14.8" name="acp.session.additional-directories"><skipped message="unsupported: this build takes one folder"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.session.history-as-seen"/>
    <testcase classname="0.14.8" name="acp.session.reply-first"/>
    <testcase classname="0.14.8" name="acp.session.title"/>
    <testcase classname="0.14.8" name="acp.session.commands"/>
    <testcase classname="0.14.8" name="acp.session.list"/>
    <testcase classname="0.14.8" name="acp.session.load"/>
    <testcase classname="0.14.8" name="acp.session.resume"/>
    <testcase classname="0.14.8" name="acp.session.resume-keeps-model"/>
    <testcase classname="0.14.8" name="acp.mode.guarded"/>
    <testcase classname="0.14.8" name="acp.thought-level.refused"><skipped message="unsupported: this build has no session/setThoughtLevel"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.mode.set"/>
    <testcase classname="0.14.8" name="acp.mode.unknown"/>
    <testcase classname="0.14.8" name="acp.mode.not-inherited"/>
    <testcase classname="0.14.8" name="acp.mode.from-environment"/>
    <testcase classname="0.14.8" name="acp.mode.follows-plan"/>
    <testcase classname="0.14.8" name="acp.option.mode"/>
    <testcase classname="0.14.8" name="acp.option.model"/>
    <testcase classname="0.14.8" name="acp.option.thought-level"><skipped message="unsupported: this build has no session/setThoughtLevel"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.option.set-model"/>
    <testcase classname="0.14.8" name="acp.session.never-lost"/>
    <testcase classname="0.14.8" name="acp.session.load-unprompted"/>
    <testcase classname="0.14.8" name="acp.session.model-retired"/>
    <testcase classname="0.14.8" name="acp.mode.plan-over-yolo"/>
    <testcase classname="0.14.8" name="acp.mode.plan-kept"/>
    <testcase classname="0.14.8" name="acp.mode.true-after-load"/>
    <testcase classname="0.14.8" name="acp.failure.never-success"/>
    <testcase classname="0.14.8" name="acp.failure.reason"/>
    <testcase classname="0.14.8" name="acp.failure.deepest-cause"/>
    <testcase classname="0.14.8" name="acp.failure.transient"/>
    <testcase classname="0.14.8" name="acp.failure.wait-unit"/>
    <testcase classname="0.14.8" name="acp.failure.bad-key"/>
    <testcase classname="0.14.8" name="acp.failure.data"/>
    <testcase classname="0.14.8" name="acp.failure.retry-after"/>
    <testcase classname="0.14.8" name="acp.failure.not-retried"/>
    <testcase classname="0.14.8" name="acp.failure.session-survives"/>
    <testcase classname="0.14.8" name="acp.failure.retries-shown"/>
    <testcase classname="0.14.8" name="acp.failure.of-goal"/>
    <testcase classname="0.14.8" name="acp.failure.unprompted"/>
    <testcase classname="0.14.8" name="acp.notice.where-offered"/>
    <testcase classname="0.14.8" name="acp.fault.unknown-event"/>
    <testcase classname="0.14.8" name="acp.fault.lose-next-event"/>
    <testcase classname="0.14.8" name="acp.fault.repeat-next-event"/>
    <testcase classname="0.14.8" name="acp.fault.delay-next-event"/>
    <testcase classname="0.14.8" name="acp.fault.lose-turn-end"/>
    <testcase classname="0.14.8" name="acp.fault.junk-line"/>
    <testcase classname="0.14.8" name="acp.fault.huge-frame"/>
    <testcase classname="0.14.8" name="acp.fault.non-object-line"/>
    <testcase classname="0.14.8" name="acp.fault.invalid-utf8"/>
    <testcase classname="0.14.8" name="acp.fault.unknown-request"/>
    <testcase classname="0.14.8" name="acp.fault.unknown-request-refused"/>
    <testcase classname="0.14.8" name="acp.fault.unloaded-session"/>
    <testcase classname="0.14.8" name="acp.crash.reported"/>
    <testcase classname="0.14.8" name="acp.crash.recovers"/>
    <testcase classname="0.14.8" name="acp.stall.bounded"/>
    <testcase classname="0.14.8" name="acp.stall.not-while-moving"/>
    <testcase classname="0.14.8" name="acp.finishes"/>
    <testcase classname="0.14.8" name="acp.rpc.one-reply"/>
    <testcase classname="0.14.8" name="acp.rpc.only-frames"/>
    <testcase classname="0.14.8" name="acp.keys.never-leak"/>
    <testcase classname="0.14.8" name="acp.exit.no-process"/>
    <testcase classname="0.14.8" name="acp.exit.no-files"/>
    <testcase classname="0.14.8" name="acp.zcode.requests-answered"/>
    <testcase classname="0.14.8" name="acp.zcode.stays-up"/>
    <testcase classname="0.14.8" name="acp.zcode.envelope"/>
    <testcase classname="0.14.8" name="acp.schema.valid"/>
    <testcase classname="0.14.8" name="acp.schema.extras-in-meta"/>
    <testcase classname="0.14.8" name="acp.updates.advertised-only"/>
    <testcase classname="0.14.8" name="acp.replay.faithful"/>
    <testcase classname="0.14.8" name="acp.errors.well-formed"/>
    <testcase classname="0.14.8" name="acp.errors.unknown-method"/>
    <testcase classname="0.14.8" name="acp.errors.bad-json"/>
    <testcase classname="0.14.8" name="acp.errors.unknown-session"/>
    <testcase classname="0.14.8" name="acp.steering.injected"/>
    <testcase classname="0.14.8" name="acp.steering.unread"/>
    <testcase classname="0.14.8" name="acp.steering.idle"/>
    <testcase classname="0.14.8" name="acp.ext.session.steer"/>
    <testcase classname="0.14.8" name="acp.ext.session.set-mode"/>
    <testcase classname="0.14.8" name="acp.ext.session.set-model"/>
    <testcase classname="0.14.8" name="acp.ext.session.set-thought-level"><skipped message="unsupported: this build has no session/setThoughtLevel"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.ext.session.fork"/>
    <testcase classname="0.14.8" name="acp.ext.session.goal"/>
    <testcase classname="0.14.8" name="acp.ext.session.cancel-background-task"/>
    <testcase classname="0.14.8" name="acp.ext.session.rewind"/>
    <testcase classname="0.14.8" name="acp.ext.session.rewind-cascade"><skipped message="unsupported: this build has no session/rewindCascade"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.ext.session.compact"/>
    <testcase classname="0.14.8" name="acp.ext.prompt.enhance"><skipped message="unsupported: this build has no prompt/enhance"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.ext.prompt.enhance.start"><skipped message="unsupported: this build has no prompt/enhance/start"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.ext.prompt.enhance.cancel"><skipped message="unsupported: this build has no prompt/enhance/cancel"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.ext.workspace.read-state"/>
    <testcase classname="0.14.8" name="acp.ext.workspace.generate-text"><skipped message="unsupported: this build has no workspace/generateText"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.ext.workspace.set-default-model"><skipped message="unsupported: this build has no workspace/setDefaultModel"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.ext.workspace.set-default-mode"><skipped message="unsupported: this build has no workspace/setDefaultMode"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.ext.workspace.set-default-thought-level"><skipped message="unsupported: this build has no workspace/setDefaultThoughtLevel"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.ext.workspace.upsert-model-provider"><skipped message="unsupported: this build has no workspace/upsertModelProvider"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.ext.workspace.remove-model-provider"><skipped message="unsupported: this build has no workspace/removeModelProvider"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.ext.session.update-runtime-model-config"><skipped message="unsupported: this build has no session/updateRuntimeModelConfig"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.ext.workspace.update-provider-registry"><skipped message="unsupported: this build has no workspace/updateProviderRegistry"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.session.fork"/>
    <testcase classname="0.14.8" name="acp.ext.compact-waits"/>
    <testcase classname="0.14.8" name="acp.ext.goal-waits"/>
    <testcase classname="0.14.8" name="acp.ext.both-names"/>
    <testcase classname="0.14.8" name="acp.ext.advertised"/>
    <testcase classname="0.14.8" name="acp.ext.says-unsupported"/>
    <testcase classname="0.14.8" name="acp.ext.missing-param"/>
    <testcase classname="0.14.8" name="acp.subagent.asks-late"/>
    <testcase classname="0.14.8" name="acp.subagent.cancelled"/>
    <testcase classname="0.14.8" name="acp.subagent.not-listed"/>
    <testcase classname="0.14.8" name="acp.subagent.nested"/>
    <testcase classname="0.14.8" name="acp.subagent.child-session"/>
    <testcase classname="0.14.8" name="acp.task.start-to-end"/>
    <testcase classname="0.14.8" name="acp.task.stop"/>
    <testcase classname="0.14.8" name="acp.undo.previews"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.undo.restores"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.undo.names-conflict"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.undo.keeps-edits"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.retry.runs-again"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.retry.asks-first"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.retry.replaces"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.session.delete"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.undo.skips-no-turn"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.retry.keeps-mode"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.retry.keeps-attachments"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.retry.ignores-open-file"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.fork.keeps-edits"/>
    <testcase classname="0.14.8" name="acp.rewind.keeps-edits"/>
    <testcase classname="0.14.8" name="acp.command.with-attachment"/>
    <testcase classname="0.14.8" name="acp.command.rename-early"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.command.no-model-call"/>
    <testcase classname="0.14.8" name="acp.command.status"/>
    <testcase classname="0.14.8" name="acp.command.usage"/>
    <testcase classname="0.14.8" name="acp.command.mcp"><skipped message="unsupported: this build has no mcp/list"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.command.rename"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.command.help"/>
    <testcase classname="0.14.8" name="acp.command.misused"/>
    <testcase classname="0.14.8" name="acp.command.users-own-wins"/>
    <testcase classname="0.14.8" name="acp.command.skills"><skipped message="unsupported: this build lists no skills"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.command.review"/>
    <testcase classname="0.14.8" name="acp.effects.choices"/>
    <testcase classname="0.14.8" name="acp.effects.prompt"/>
    <testcase classname="0.14.8" name="acp.effects.conversation"/>
    <testcase classname="0.14.8" name="acp.effects.summary"/>
    <testcase classname="0.14.8" name="acp.effects.consent"/>
    <testcase classname="0.14.8" name="acp.effects.disk"/>
    <testcase classname="0.14.8" name="acp.effects.tool-results"/>
    <testcase classname="0.14.8" name="acp.effects.model-calls"/>
    <testcase classname="0.14.8" name="acp.effects.turn-told"/>
    <testcase classname="0.14.8" name="acp.effects.session-told"/>
    <testcase classname="0.14.8" name="acp.client.seen-and-given"/>
    <testcase classname="0.14.8" name="acp.client.yes-counts"/>
    <testcase classname="0.14.8" name="acp.client.question-shown"/>
    <testcase classname="0.14.8" name="acp.client.one-line-titles"/>
    <testcase classname="0.14.8" name="acp.client.undo-shown"><skipped message="unsupported: this build has no v4/conversation/fileRewindPreview"></skipped></testcase>
    <testcase classname="0.14.8" name="acp.client.subagent-seen"/>
    <testcase classname="0.14.8" name="acp.client.own-turn-seen"/>
    <testcase classname="0.14.8" name="acp.client.no-colour-codes"/>
    <testcase classname="0.14.8" name="acp.client.subagent-kind"/>
    <testcase classname="0.14.8" name="acp.client.refusal-explained"/>
    <testcase classname="0.14.8" name="acp.client.error-apart"/>
    <testcase classname="0.14.8" name="acp.client.quiet-stderr"/>
    <testcase classname="0.14.8" name="acp.client.list-readable"/>
    <testcase classname="0.14.8" name="mcp.finishes"/>
    <testcase classname="0.14.8" name="mcp.rpc.one-reply"/>
    <testcase classname="0.14.8" name="mcp.rpc.only-frames"/>
    <testcase classname="0.14.8" name="mcp.keys.never-leak"/>
    <testcase classname="0.14.8" name="mcp.exit.no-process"/>
    <testcase classname="0.14.8" name="mcp.exit.no-files"/>
    <testcase classname="0.14.8" name="mcp.zcode.requests-answered"/>
    <testcase classname="0.14.8" name="mcp.zcode.stays-up"/>
    <testcase classname="0.14.8" name="mcp.zcode.envelope"/>
    <testcase classname="0.14.8" name="mcp.revision.2024-11-05"/>
    <testcase classname="0.14.8" name="mcp.revision.2025-03-26"/>
    <testcase classname="0.14.8" name="mcp.revision.2025-06-18"/>
    <testcase classname="0.14.8" name="mcp.revision.2025-11-25"/>
    <testcase classname="0.14.8" name="mcp.revision.2026-07-28"/>
    <testcase classname="0.14.8" name="mcp.rpc.schema"/>
    <testcase classname="0.14.8" name="mcp.rpc.unknown"/>
    <testcase classname="0.14.8" name="mcp.rpc.bad-line"/>
    <testcase classname="0.14.8" name="mcp.rpc.long-line"/>
    <testcase classname="0.14.8" name="mcp.tools.review-input"/>
    <testcase classname="0.14.8" name="mcp.tools.annotations"/>
    <testcase classname="0.14.8" name="mcp.tools.instructions"/>
    <testcase classname="0.14.8" name="mcp.tools.bad-input"/>
    <testcase classname="0.14.8" name="mcp.tools.capabilities"/>
    <testcase classname="0.14.8" name="mcp.review.text"/>
    <testcase classname="0.14.8" name="mcp.review.structured"/>
    <testcase classname="0.14.8" name="mcp.review.input"/>
    <testcase classname="0.14.8" name="mcp.review.large-input"/>
    <testcase classname="0.14.8" name="mcp.review.language"/>
    <testcase classname="0.14.8" name="mcp.review.missing-file"/>
    <testcase classname="0.14.8" name="mcp.review.model"/>
    <testcase classname="0.14.8" name="mcp.review.no-title"/>
    <testcase classname="0.14.8" name="mcp.git.working-tree"/>
    <testcase classname="0.14.8" name="mcp.git.staged"/>
    <testcase classname="0.14.8" name="mcp.git.range"/>
    <testcase classname="0.14.8" name="mcp.git.no-options"/>
    <testcase classname="0.14.8" name="mcp.read-only.files"/>
    <testcase classname="0.14.8" name="mcp.read-only.mode"/>
    <testcase classname="0.14.8" name="mcp.read-only.tool-list"><skipped message="unsupported: this ZCode takes no toolAllowlist"></skipped></testcase>
    <testcase classname="0.14.8" name="mcp.read-only.no-servers"/>
    <testcase classname="0.14.8" name="mcp.read-only.project-config"/>
    <testcase classname="0.14.8" name="mcp.read-only.project-servers"/>
    <testcase classname="0.14.8" name="mcp.read-only.home-folder"/>
    <testcase classname="0.14.8" name="mcp.read-only.trusted-config"/>
    <testcase classname="0.14.8" name="mcp.progress.sent"/>
    <testcase classname="0.14.8" name="mcp.progress.orderly"/>
    <testcase classname="0.14.8" name="mcp.ping.during-call"/>
    <testcase classname="0.14.8" name="mcp.cancel.no-result"/>
    <testcase classname="0.14.8" name="mcp.cancel.stops-work"/>
    <testcase classname="0.14.8" name="mcp.cancel.frees-slot"/>
    <testcase classname="0.14.8" name="mcp.job.result"/>
    <testcase classname="0.14.8" name="mcp.job.cancel"/>
    <testcase classname="0.14.8" name="mcp.failure.reported"/>
    <testcase classname="0.14.8" name="mcp.failure.code"/>
    <testcase classname="0.14.8" name="mcp.failure.recovers"/>
    <testcase classname="0.14.8" name="mcp.retry.rate-limit"/>
    <testcase classname="0.14.8" name="mcp.retry.nothing-else"/>
    <testcase classname="0.14.8" name="mcp.retry.waits"/>
    <testcase classname="0.14.8" name="mcp.lock.exclusive"/>
    <testcase classname="0.14.8" name="mcp.lock.killed-owner"/>
    <testcase classname="0.14.8" name="mcp.task.state"/>
    <testcase classname="0.14.8" name="mcp.task.annotations"/>
    <testcase classname="0.14.8" name="mcp.task.off"/>
    <testcase classname="0.14.8" name="mcp.task.continues"/>
    <testcase classname="0.14.8" name="mcp.task.steers"/>
    <testcase classname="0.14.8" name="mcp.task.from-review"/>
    <testcase classname="0.14.8" name="mcp.task.side-by-side"/>
    <testcase classname="0.14.8" name="mcp.task.cancel"/>
    <testcase classname="0.14.8" name="mcp.task.discard"/>
    <testcase classname="0.14.8" name="mcp.task.survives-kill"/>
    <testcase classname="0.14.8" name="mcp.task.no-second-try"/>
    <testcase classname="0.14.8" name="mcp.task.project-config"/>
    <testcase classname="0.14.8" name="mcp.task.no-repository"/>
    <testcase classname="0.14.8" name="mcp.task.bad-input"/>
    <testcase classname="0.14.8" name="mcp.task.damaged-file"/>
    <testcase classname="0.14.8" name="mcp.task.tree-untouched"/>
    <testcase classname="0.14.8" name="mcp.task.starts-from-tree"/>
    <testcase classname="0.14.8" name="mcp.task.changes"/>
    <testcase classname="0.14.8" name="mcp.task.long-patch"/>
    <testcase classname="0.14.8" name="mcp.task.apply"/>
    <testcase classname="0.14.8" name="mcp.task.conflict"/>
    <testcase classname="0.14.8" name="mcp.task.in-place"/>
    <testcase classname="0.14.8" name="mcp.task.commands-ask"/>
    <testcase classname="0.14.8" name="mcp.task.waiting"/>
    <testcase classname="0.14.8" name="mcp.task.elicitation"/>
    <testcase classname="0.14.8" name="mcp.task.outside-write"/>
    <testcase classname="0.14.8" name="mcp.task.question"/>
    <testcase classname="0.14.8" name="mcp.task.refused"/>
    <testcase classname="0.14.8" name="mcp.task.yolo"/>
    <testcase classname="0.14.8" name="mcp.task.read"/>
    <testcase classname="0.14.8" name="mcp.task.hook-input"/>
    <testcase classname="0.14.8" name="mcp.task.folder"/>
    <testcase classname="0.14.8" name="mcp.task.check"/>
    <testcase classname="0.14.8" name="mcp.task.check-rounds"/>
    <testcase classname="0.14.8" name="mcp.task.one-approval"/>
    <testcase classname="0.14.8" name="mcp.task.allow-list"/>
    <testcase classname="0.14.8" name="mcp.task.dismissed-form"/>
    <testcase classname="0.14.8" name="mcp.task.conflict-resolved"/>
    <testcase classname="0.14.8" name="mcp.task.no-marker"/>
    <testcase classname="0.14.8" name="mcp.task.running-state"/>
    <testcase classname="0.14.8" name="mcp.task.only-allowed"/>
    <testcase classname="0.14.8" name="zcode.finishes"/>
    <testcase classname="0.14.8" name="zcode.stays-up"/>
    <testcase classname="0.14.8" name="zcode.envelope.frames"/>
    <testcase classname="0.14.8" name="zcode.envelope.one-reply"/>
    <testcase classname="0.14.8" name="zcode.envelope.parse-error"/>
    <testcase classname="0.14.8" name="zcode.envelope.no-jsonrpc"/>
    <testcase classname="0.14.8" name="zcode.envelope.unknown-method"/>
    <testcase classname="0.14.8" name="zcode.envelope.strict-params"/>
    <testcase classname="0.14.8" name="zcode.session.create"/>
    <testcase classname="0.14.8" name="zcode.session.unknown"/>
    <testcase classname="0.14.8" name="zcode.session.list"/>
    <testcase classname="0.14.8" name="zcode.turn.history"/>
    <testcase classname="0.14.8" name="zcode.turn.lock"/>
    <testcase classname="0.14.8" name="zcode.events.pushed"/>
    <testcase classname="0.14.8" name="zcode.events.deltas"/>
    <testcase classname="0.14.8" name="zcode.events.turn"/>
    <testcase classname="0.14.8" name="zcode.events.usage"/>
    <testcase classname="0.14.8" name="zcode.events.tool"/>
    <testcase classname="0.14.8" name="zcode.events.failure"/>
    <testcase classname="0.14.8" name="zcode.permission.allow"/>
    <testcase classname="0.14.8" name="zcode.permission.deny"/>
    <testcase classname="0.14.8" name="zcode.question"/>
    <testcase classname="0.14.8" name="zcode.stop.method"/>
    <testcase classname="0.14.8" name="zcode.stop.command"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.steer"/>
    <testcase classname="0.14.8" name="zcode.permission.edit"/>
    <testcase classname="0.14.8" name="zcode.permission.write"/>
    <testcase classname="0.14.8" name="zcode.permission.bash"/>
    <testcase classname="0.14.8" name="zcode.permission.fetch"/>
    <testcase classname="0.14.8" name="zcode.permission.mcp"/>
    <testcase classname="0.14.8" name="zcode.permission.always"/>
    <testcase classname="0.14.8" name="zcode.permission.plan"/>
    <testcase classname="0.14.8" name="zcode.permission.plan-approval"/>
    <testcase classname="0.14.8" name="zcode.permission.allowlist"><skipped message="unsupported: it takes no `toolAllowlist`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.method.attachments"/>
    <testcase classname="0.14.8" name="zcode.method.read-limit"/>
    <testcase classname="0.14.8" name="zcode.method.set-mode"/>
    <testcase classname="0.14.8" name="zcode.method.set-model"/>
    <testcase classname="0.14.8" name="zcode.method.set-thought-level"><skipped message="unsupported: it has no `session/setThoughtLevel`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.method.fork"/>
    <testcase classname="0.14.8" name="zcode.method.generate-text"><skipped message="unsupported: it has no `workspace/generateText`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.method.goal"/>
    <testcase classname="0.14.8" name="zcode.method.compact"/>
    <testcase classname="0.14.8" name="zcode.method.cancel-background-task"/>
    <testcase classname="0.14.8" name="zcode.method.usage"/>
    <testcase classname="0.14.8" name="zcode.method.capabilities"><skipped message="unsupported: it has no `runtime/capabilities`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.method.mcp-list"><skipped message="unsupported: it has no `mcp/list`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.method.skills"><skipped message="unsupported: it has no `skills/referenceCatalog`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.method.list"/>
    <testcase classname="0.14.8" name="zcode.method.close"><skipped message="unsupported: it has no `session/close`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.method.resume"/>
    <testcase classname="0.14.8" name="zcode.turn.recovers"/>
    <testcase classname="0.14.8" name="zcode.subagent.cancel"/>
    <testcase classname="0.14.8" name="zcode.permission.denylist.create"><skipped message="unsupported: it takes no `toolDenylist`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.permission.denylist.resume"><skipped message="unsupported: it takes no `toolDenylist`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.permission.allowlist.resume"><skipped message="unsupported: it takes no `toolAllowlist`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.method.create-id"><skipped message="unsupported: it takes no `sessionId`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.method.create-untitled"/>
    <testcase classname="0.14.8" name="zcode.method.create-directories"><skipped message="unsupported: it takes no `additionalDirectories`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.method.goal-objective"/>
    <testcase classname="0.14.8" name="zcode.needs.params"><skipped message="unsupported: it lacks the param `mcpServers` of `mcp/list`, the param `mode` of `mcp/list` and 48 more"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.needs.fields.turns"><skipped message="unsupported: it lacks the field `messages.info.error.data.attribution.providerErrorCode` of `snapshot`, the field `messages.info.error.data.attribution.reason` of `snapshot` and 19 more"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.needs.fields.sessions"><skipped message="unsupported: it lacks the field `statuses` of `mcp/list`, the field `independentPlanState` of `runtime/capabilities` and 18 more"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.needs.fields.long-turns"><skipped message="unsupported: it lacks the field `ended.items.status` of `session/subagents`, the field `ended.items.toolCallId` of `session/subagents` and 3 more"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.needs.fields.v4"><skipped message="unsupported: it lacks the field `messages.info.metadata.inputIntent.planEnabled` of `snapshot`, the field `result.applied` of `v4/command` and 32 more"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.v4.accepted"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.v4.frames"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.v4.rows-range"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.v4.duplicate"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.v4.stale"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.v4.permission"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.v4.steer"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.v4.rewind.files"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.v4.rewind.keeps-edits"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.v4.edit-and-retry"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.v4.edit-settings"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.v4.fork"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.v4.rename"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.v4.delete"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.headless.json"/>
    <testcase classname="0.14.8" name="zcode.headless.stream"><skipped message="unsupported: it has no `--output-format`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.headless.denies"><skipped message="unsupported: it has no `--output-format`"></skipped></testcase>
    <testcase classname="0.14.8" name="zcode.headless.failure"/>
    <testcase classname="0.14.8" name="zcode.headless.resume"/>
  </testsuite>
  <testsuite name="0.15.0" tests="419" failures="0" errors="0" skipped="53">
    <testcase classname="0.15.0" name="acp.startup.warnings-shown"/>
    <testcase classname="0.15.0" name="acp.initialize.version"/>
    <testcase classname="0.15.0" name="acp.initialize.auth-method"/>
    <testcase classname="0.15.0" name="acp.setup.no-zcode"/>
    <testcase classname="0.15.0" name="acp.setup.no-provider"/>
    <testcase classname="0.15.0" name="acp.provider.environment"/>
    <testcase classname="0.15.0" name="acp.provider.saved"/>
    <testcase classname="0.15.0" name="acp.provider.stale-url"/>
    <testcase classname="0.15.0" name="acp.provider.files"/>
    <testcase classname="0.15.0" name="acp.text.exact"/>
    <testcase classname="0.15.0" name="acp.text.thoughts"/>
    <testcase classname="0.15.0" name="acp.text.streams"/>
    <testcase classname="0.15.0" name="acp.turn.ends"/>
    <testcase classname="0.15.0" name="acp.turn.back-to-back"/>
    <testcase classname="0.15.0" name="acp.turn.nothing-after"/>
    <testcase classname="0.15.0" name="acp.turn.unasked"/>
    <testcase classname="0.15.0" name="acp.sessions.never-cross"/>
    <testcase classname="0.15.0" name="acp.sessions.side-by-side"/>
    <testcase classname="0.15.0" name="acp.turn.outlasts-compaction"/>
    <testcase classname="0.15.0" name="acp.turn.outlasts-overflow"/>
    <testcase classname="0.15.0" name="acp.turn.outlasts-output-limit"/>
    <testcase classname="0.15.0" name="acp.turn.outlasts-broken-stream"/>
    <testcase classname="0.15.0" name="acp.turn.outlasts-stop-hook"/>
    <testcase classname="0.15.0" name="acp.text.streams-after-pause"/>
    <testcase classname="0.15.0" name="acp.text.discarded"/>
    <testcase classname="0.15.0" name="acp.tools.exit-code"><skipped message="unsupported: this build gives no exit code"></skipped></testcase>
    <testcase classname="0.15.0" name="acp.tools.lifecycle"/>
    <testcase classname="0.15.0" name="acp.tools.announced-once"/>
    <testcase classname="0.15.0" name="acp.tools.true-state"/>
    <testcase classname="0.15.0" name="acp.tools.kind"/>
    <testcase classname="0.15.0" name="acp.tools.described"/>
    <testcase classname="0.15.0" name="acp.tools.absolute-paths"/>
    <testcase classname="0.15.0" name="acp.tools.diffs"/>
    <testcase classname="0.15.0" name="acp.tools.diffs-unasked"/>
    <testcase classname="0.15.0" name="acp.tools.output"/>
    <testcase classname="0.15.0" name="acp.tools.live-output"/>
    <testcase classname="0.15.0" name="acp.tools.terminal"/>
    <testcase classname="0.15.0" name="acp.permission.explicit-allow"/>
    <testcase classname="0.15.0" name="acp.permission.announced"/>
    <testcase classname="0.15.0" name="acp.permission.pending"/>
    <testcase classname="0.15.0" name="acp.permission.by-default"/>
    <testcase classname="0.15.0" name="acp.permission.allow"/>
    <testcase classname="0.15.0" name="acp.permission.reject"/>
    <testcase classname="0.15.0" name="acp.permission.unknown-option"/>
    <testcase classname="0.15.0" name="acp.permission.cancelled"/>
    <testcase classname="0.15.0" name="acp.question.as-permission"/>
    <testcase classname="0.15.0" name="acp.question.as-elicitation"/>
    <testcase classname="0.15.0" name="acp.plan-approval.as-permission"/>
    <testcase classname="0.15.0" name="acp.plan-approval.as-elicitation"/>
    <testcase classname="0.15.0" name="acp.approval.hook-input"/>
    <testcase classname="0.15.0" name="acp.approval.unaltered"/>
    <testcase classname="0.15.0" name="acp.approval.folder"/>
    <testcase classname="0.15.0" name="acp.plan.entries"/>
    <testcase classname="0.15.0" name="acp.usage.context-fill"/>
    <testcase classname="0.15.0" name="acp.usage.turn-total"/>
    <testcase classname="0.15.0" name="acp.usage.after-compaction"/>
    <testcase classname="0.15.0" name="acp.compaction.told"/>
    <testcase classname="0.15.0" name="acp.auth.status"/>
    <testcase classname="0.15.0" name="acp.auth.logout"/>
    <testcase classname="0.15.0" name="acp.title.set"><skipped message="unsupported: this build cannot rename a session"></skipped></testcase>
    <testcase classname="0.15.0" name="acp.title.refused"/>
    <testcase classname="0.15.0" name="acp.cancel.stop-reason"/>
    <testcase classname="0.15.0" name="acp.cancel.stops-work"/>
    <testcase classname="0.15.0" name="acp.cancel.ignored-stop"/>
    <testcase classname="0.15.0" name="acp.cancel.next-prompt"/>
    <testcase classname="0.15.0" name="acp.cancel.by-close"/>
    <testcase classname="0.15.0" name="acp.prompt.links"/>
    <testcase classname="0.15.0" name="acp.prompt.embedded"/>
    <testcase classname="0.15.0" name="acp.prompt.image"/>
    <testcase classname="0.15.0" name="acp.prompt.nothing-dropped"/>
    <testcase classname="0.15.0" name="acp.prompt.not-a-command"/>
    <testcase classname="0.15.0" name="acp.prompt.empty"/>
    <testcase classname="0.15.0" name="acp.prompt.mcp-servers"/>
    <testcase classname="0.15.0" name="acp.session.servers-added"/>
    <testcase classname="0.15.0" name="acp.session.additional-directories"><skipped message="unsupported: this build takes one folder"></skipped></testcase>
    <testcase classname="0.15.0" name="acp.session.history-as-seen"/>
    <testcase classname="0.15.0" name="acp.session.reply-first"/>
    <testcase classname="0.15.0" name="acp.session.title"/>
    <testcase classname="0.15.0" name="acp.session.commands"/>
    <testcase classname="0.15.0" name="acp.session.list"/>
    <testcase classname="0.15.0" name="acp.session.load"/>
    <testcase classname="0.15.0" name="acp.session.resume"/>
    <testcase classname="0.15.0" name="acp.session.resume-keeps-model"/>
    <testcase classname="0.15.0" name="acp.mode.guarded"/>
    <testcase classname="0.15.0" name="acp.thought-level.refused"/>
    <testcase classname="0.15.0" name="acp.mode.set"/>
    <testcase classname="0.15.0" name="acp.mode.unknown"/>
    <testcase classname="0.15.0" name="acp.mode.not-inherited"/>
    <testcase classname="0.15.0" name="acp.mode.from-environment"/>
    <testcase classname="0.15.0" name="acp.mode.follows-plan"/>
    <testcase classname="0.15.0" name="acp.option.mode"/>
    <testcase classname="0.15.0" name="acp.option.model"/>
    <testcase classname="0.15.0" name="acp.option.thought-level"/>
    <testcase classname="0.15.0" name="acp.option.set-model"/>
    <testcase classname="0.15.0" name="acp.session.never-lost"/>
    <testcase classname="0.15.0" name="acp.session.load-unprompted"/>
    <testcase classname="0.15.0" name="acp.session.model-retired"/>
    <testcase classname="0.15.0" name="acp.mode.plan-over-yolo"/>
    <testcase classname="0.15.0" name="acp.mode.plan-kept"/>
    <testcase classname="0.15.0" name="acp.mode.true-after-load"/>
    <testcase classname="0.15.0" name="acp.failure.never-success"/>
    <testcase classname="0.15.0" name="acp.failure.reason"/>
    <testcase classname="0.15.0" name="acp.failure.deepest-cause"/>
    <testcase classname="0.15.0" name="acp.failure.transient"/>
    <testcase classname="0.15.0" name="acp.failure.wait-unit"/>
    <testcase classname="0.15.0" name="acp.failure.bad-key"/>
    <testcase classname="0.15.0" name="acp.failure.data"/>
    <testcase classname="0.15.0" name="acp.failure.retry-after"/>
    <testcase classname="0.15.0" name="acp.failure.not-retried"/>
    <testcase classname="0.15.0" name="acp.failure.session-survives"/>
    <testcase classname="0.15.0" name="acp.failure.retries-shown"/>
    <testcase classname="0.15.0" name="acp.failure.of-goal"/>
    <testcase classname="0.15.0" name="acp.failure.unprompted"/>
    <testcase classname="0.15.0" name="acp.notice.where-offered"/>
    <testcase classname="0.15.0" name="acp.fault.unknown-event"/>
    <testcase classname="0.15.0" name="acp.fault.lose-next-event"/>
    <testcase classname="0.15.0" name="acp.fault.repeat-next-event"/>
    <testcase classname="0.15.0" name="acp.fault.delay-next-event"/>
    <testcase classname="0.15.0" name="acp.fault.lose-turn-end"/>
    <testcase classname="0.15.0" name="acp.fault.junk-line"/>
    <testcase classname="0.15.0" name="acp.fault.huge-frame"/>
    <testcase classname="0.15.0" name="acp.fault.non-object-line"/>
    <testcase classname="0.15.0" name="acp.fault.invalid-utf8"/>
    <testcase classname="0.15.0" name="acp.fault.unknown-request"/>
    <testcase classname="0.15.0" name="acp.fault.unknown-request-refused"/>
    <testcase classname="0.15.0" name="acp.fault.unloaded-session"/>
    <testcase classname="0.15.0" name="acp.crash.reported"/>
    <testcase classname="0.15.0" name="acp.crash.recovers"/>
    <testcase classname="0.15.0" name="acp.stall.bounded"/>
    <testcase classname="0.15.0" name="acp.stall.not-while-moving"/>
    <testcase classname="0.15.0" name="acp.finishes"/>
    <testcase classname="0.15.0" name="acp.rpc.one-reply"/>
    <testcase classname="0.15.0" name="acp.rpc.only-frames"/>
    <testcase classname="0.15.0" name="acp.keys.never-leak"/>
    <testcase classname="0.15.0" name="acp.exit.no-process"/>
    <testcase classname="0.15.0" name="acp.exit.no-files"/>
    <testcase classname="0.15.0" name="acp.zcode.requests-answered"/>
    <testcase classname="0.15.0" name="acp.zcode.stays-up"/>
    <testcase classname="0.15.0" name="acp.zcode.envelope"/>
    <testcase classname="0.15.0" name="acp.schema.valid"/>
    <testcase classname="0.15.0" name="acp.schema.extras-in-meta"/>
    <testcase classname="0.15.0" name="acp.updates.advertised-only"/>
    <testcase classname="0.15.0" name="acp.replay.faithful"/>
    <testcase classname="0.15.0" name="acp.errors.well-formed"/>
    <testcase classname="0.15.0" name="acp.errors.unknown-method"/>
    <testcase classname="0.15.0" name="acp.errors.bad-json"/>
    <testcase classname="0.15.0" name="acp.errors.unknown-session"/>
    <testcase classname="0.15.0" name="acp.steering.injected"/>
    <testcase classname="0.15.0" name="acp.steering.unread"/>
    <testcase classname="0.15.0" name="acp.steering.idle"/>
    <testcase classname="0.15.0" name="acp.ext.session.steer"/>
    <testcase classname="0.15.0" name="acp.ext.session.set-mode"/>
    <testcase classname="0.15.0" name="acp.ext.session.set-model"/>
    <testcase classname="0.15.0" name="acp.ext.session.set-thought-level"/>
    <testcase classname="0.15.0" name="acp.ext.session.fork"/>
    <testcase classname="0.15.0" name="acp.ext.session.goal"/>
    <testcase classname="0.15.0" name="acp.ext.session.cancel-background-task"/>
    <testcase classname="0.15.0" name="acp.ext.session.rewind"/>
    <testcase classname="0.15.0" name="acp.ext.session.rewind-cascade"/>
    <testcase classname="0.15.0" name="acp.ext.session.compact"/>
    <testcase classname="0.15.0" name="acp.ext.prompt.enhance"><skipped message="unsupported: this build has no prompt/enhance"></skipped></testcase>
    <testcase classname="0.15.0" name="acp.ext.prompt.enhance.start"><skipped message="unsupported: this build has no prompt/enhance/start"></skipped></testcase>
    <testcase classname="0.15.0" name="acp.ext.prompt.enhance.cancel"><skipped message="unsupported: this build has no prompt/enhance/cancel"></skipped></testcase>
    <testcase classname="0.15.0" name="acp.ext.workspace.read-state"/>
    <testcase classname="0.15.0" name="acp.ext.workspace.generate-text"/>
    <testcase classname="0.15.0" name="acp.ext.workspace.set-default-model"/>
    <testcase classname="0.15.0" name="acp.ext.workspace.set-default-mode"/>
    <testcase classname="0.15.0" name="acp.ext.workspace.set-default-thought-level"/>
    <testcase classname="0.15.0" name="acp.ext.workspace.upsert-model-provider"/>
    <testcase classname="0.15.0" name="acp.ext.workspace.remove-model-provider"/>
    <testcase classname="0.15.0" name="acp.ext.session.update-runtime-model-config"/>
    <testcase classname="0.15.0" name="acp.ext.workspace.update-provider-registry"/>
    <testcase classname="0.15.0" name="acp.session.fork"/>
    <testcase classname="0.15.0" name="acp.ext.compact-waits"/>
    <testcase classname="0.15.0" name="acp.ext.goal-waits"/>
    <testcase classname="0.15.0" name="acp.ext.both-names"/>
    <testcase classname="0.15.0" name="acp.ext.advertised"/>
    <testcase classname="0.15.0" name="acp.ext.says-unsupported"/>
    <testcase classname="0.15.0" name="acp.ext.missing-param"/>
    <testcase classname="0.15.0" name="acp.subagent.asks-late"/>
    <testcase classname="0.15.0" name="acp.subagent.cancelled"/>
    <testcase classname="0.15.0" name="acp.subagent.not-listed"/>
    <testcase classname="0.15.0" name="acp.subagent.nested"/>
    <testcase classname="0.15.0" name="acp.subagent.child-session"/>
    <testcase classname="0.15.0" name="acp.task.start-to-end"/>
    <testcase classname="0.15.0" name="acp.task.stop"/>
    <testcase classname="0.15.0" name="acp.undo.previews"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.0" name="acp.undo.restores"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.0" name="acp.undo.names-conflict"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.0" name="acp.undo.keeps-edits"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.0" name="acp.retry.runs-again"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.0" name="acp.retry.asks-first"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.0" name="acp.retry.replaces"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.0" name="acp.session.delete"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.0" name="acp.undo.skips-no-turn"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.0" name="acp.retry.keeps-mode"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.0" name="acp.retry.keeps-attachments"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.0" name="acp.retry.ignores-open-file"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.0" name="acp.fork.keeps-edits"/>
    <testcase classname="0.15.0" name="acp.rewind.keeps-edits"/>
    <testcase classname="0.15.0" name="acp.command.with-attachment"/>
    <testcase classname="0.15.0" name="acp.command.rename-early"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.0" name="acp.command.no-model-call"/>
    <testcase classname="0.15.0" name="acp.command.status"/>
    <testcase classname="0.15.0" name="acp.command.usage"/>
    <testcase classname="0.15.0" name="acp.command.mcp"/>
    <testcase classname="0.15.0" name="acp.command.rename"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.0" name="acp.command.help"/>
    <testcase classname="0.15.0" name="acp.command.misused"/>
    <testcase classname="0.15.0" name="acp.command.users-own-wins"/>
    <testcase classname="0.15.0" name="acp.command.skills"><skipped message="unsupported: this build lists no skills"></skipped></testcase>
    <testcase classname="0.15.0" name="acp.command.review"/>
    <testcase classname="0.15.0" name="acp.effects.choices"/>
    <testcase classname="0.15.0" name="acp.effects.prompt"/>
    <testcase classname="0.15.0" name="acp.effects.conversation"/>
    <testcase classname="0.15.0" name="acp.effects.summary"/>
    <testcase classname="0.15.0" name="acp.effects.consent"/>
    <testcase classname="0.15.0" name="acp.effects.disk"/>
    <testcase classname="0.15.0" name="acp.effects.tool-results"/>
    <testcase classname="0.15.0" name="acp.effects.model-calls"/>
    <testcase classname="0.15.0" name="acp.effects.turn-told"/>
    <testcase classname="0.15.0" name="acp.effects.session-told"/>
    <testcase classname="0.15.0" name="acp.client.seen-and-given"/>
    <testcase classname="0.15.0" name="acp.client.yes-counts"/>
    <testcase classname="0.15.0" name="acp.client.question-shown"/>
    <testcase classname="0.15.0" name="acp.client.one-line-titles"/>
    <testcase classname="0.15.0" name="acp.client.undo-shown"><skipped message="unsupported: this build has no v4/conversation/fileRewindPreview"></skipped></testcase>
    <testcase classname="0.15.0" name="acp.client.subagent-seen"/>
    <testcase classname="0.15.0" name="acp.client.own-turn-seen"/>
    <testcase classname="0.15.0" name="acp.client.no-colour-codes"/>
    <testcase classname="0.15.0" name="acp.client.subagent-kind"/>
    <testcase classname="0.15.0" name="acp.client.refusal-explained"/>
    <testcase classname="0.15.0" name="acp.client.error-apart"/>
    <testcase classname="0.15.0" name="acp.client.quiet-stderr"/>
    <testcase classname="0.15.0" name="acp.client.list-readable"/>
    <testcase classname="0.15.0" name="mcp.finishes"/>
    <testcase classname="0.15.0" name="mcp.rpc.one-reply"/>
    <testcase classname="0.15.0" name="mcp.rpc.only-frames"/>
    <testcase classname="0.15.0" name="mcp.keys.never-leak"/>
    <testcase classname="0.15.0" name="mcp.exit.no-process"/>
    <testcase classname="0.15.0" name="mcp.exit.no-files"/>
    <testcase classname="0.15.0" name="mcp.zcode.requests-answered"/>
    <testcase classname="0.15.0" name="mcp.zcode.stays-up"/>
    <testcase classname="0.15.0" name="mcp.zcode.envelope"/>
    <testcase classname="0.15.0" name="mcp.revision.2024-11-05"/>
    <testcase classname="0.15.0" name="mcp.revision.2025-03-26"/>
    <testcase classname="0.15.0" name="mcp.revision.2025-06-18"/>
    <testcase classname="0.15.0" name="mcp.revision.2025-11-25"/>
    <testcase classname="0.15.0" name="mcp.revision.2026-07-28"/>
    <testcase classname="0.15.0" name="mcp.rpc.schema"/>
    <testcase classname="0.15.0" name="mcp.rpc.unknown"/>
    <testcase classname="0.15.0" name="mcp.rpc.bad-line"/>
    <testcase classname="0.15.0" name="mcp.rpc.long-line"/>
    <testcase classname="0.15.0" name="mcp.tools.review-input"/>
    <testcase classname="0.15.0" name="mcp.tools.annotations"/>
    <testcase classname="0.15.0" name="mcp.tools.instructions"/>
    <testcase classname="0.15.0" name="mcp.tools.bad-input"/>
    <testcase classname="0.15.0" name="mcp.tools.capabilities"/>
    <testcase classname="0.15.0" name="mcp.review.text"/>
    <testcase classname="0.15.0" name="mcp.review.structured"/>
    <testcase classname="0.15.0" name="mcp.review.input"/>
    <testcase classname="0.15.0" name="mcp.review.large-input"/>
    <testcase classname="0.15.0" name="mcp.review.language"/>
    <testcase classname="0.15.0" name="mcp.review.missing-file"/>
    <testcase classname="0.15.0" name="mcp.review.model"/>
    <testcase classname="0.15.0" name="mcp.review.no-title"/>
    <testcase classname="0.15.0" name="mcp.git.working-tree"/>
    <testcase classname="0.15.0" name="mcp.git.staged"/>
    <testcase classname="0.15.0" name="mcp.git.range"/>
    <testcase classname="0.15.0" name="mcp.git.no-options"/>
    <testcase classname="0.15.0" name="mcp.read-only.files"/>
    <testcase classname="0.15.0" name="mcp.read-only.mode"/>
    <testcase classname="0.15.0" name="mcp.read-only.tool-list"><skipped message="unsupported: this ZCode takes no toolAllowlist"></skipped></testcase>
    <testcase classname="0.15.0" name="mcp.read-only.no-servers"/>
    <testcase classname="0.15.0" name="mcp.read-only.project-config"/>
    <testcase classname="0.15.0" name="mcp.read-only.project-servers"/>
    <testcase classname="0.15.0" name="mcp.read-only.home-folder"/>
    <testcase classname="0.15.0" name="mcp.read-only.trusted-config"/>
    <testcase classname="0.15.0" name="mcp.progress.sent"/>
    <testcase classname="0.15.0" name="mcp.progress.orderly"/>
    <testcase classname="0.15.0" name="mcp.ping.during-call"/>
    <testcase classname="0.15.0" name="mcp.cancel.no-result"/>
    <testcase classname="0.15.0" name="mcp.cancel.stops-work"/>
    <testcase classname="0.15.0" name="mcp.cancel.frees-slot"/>
    <testcase classname="0.15.0" name="mcp.job.result"/>
    <testcase classname="0.15.0" name="mcp.job.cancel"/>
    <testcase classname="0.15.0" name="mcp.failure.reported"/>
    <testcase classname="0.15.0" name="mcp.failure.code"/>
    <testcase classname="0.15.0" name="mcp.failure.recovers"/>
    <testcase classname="0.15.0" name="mcp.retry.rate-limit"/>
    <testcase classname="0.15.0" name="mcp.retry.nothing-else"/>
    <testcase classname="0.15.0" name="mcp.retry.waits"/>
    <testcase classname="0.15.0" name="mcp.lock.exclusive"/>
    <testcase classname="0.15.0" name="mcp.lock.killed-owner"/>
    <testcase classname="0.15.0" name="mcp.task.state"/>
    <testcase classname="0.15.0" name="mcp.task.annotations"/>
    <testcase classname="0.15.0" name="mcp.task.off"/>
    <testcase classname="0.15.0" name="mcp.task.continues"/>
    <testcase classname="0.15.0" name="mcp.task.steers"/>
    <testcase classname="0.15.0" name="mcp.task.from-review"/>
    <testcase classname="0.15.0" name="mcp.task.side-by-side"/>
    <testcase classname="0.15.0" name="mcp.task.cancel"/>
    <testcase classname="0.15.0" name="mcp.task.discard"/>
    <testcase classname="0.15.0" name="mcp.task.survives-kill"/>
    <testcase classname="0.15.0" name="mcp.task.no-second-try"/>
    <testcase classname="0.15.0" name="mcp.task.project-config"/>
    <testcase classname="0.15.0" name="mcp.task.no-repository"/>
    <testcase classname="0.15.0" name="mcp.task.bad-input"/>
    <testcase classname="0.15.0" name="mcp.task.damaged-file"/>
    <testcase classname="0.15.0" name="mcp.task.tree-untouched"/>
    <testcase classname="0.15.0" name="mcp.task.starts-from-tree"/>
    <testcase classname="0.15.0" name="mcp.task.changes"/>
    <testcase classname="0.15.0" name="mcp.task.long-patch"/>
    <testcase classname="0.15.0" name="mcp.task.apply"/>
    <testcase classname="0.15.0" name="mcp.task.conflict"/>
    <testcase classname="0.15.0" name="mcp.task.in-place"/>
    <testcase classname="0.15.0" name="mcp.task.commands-ask"/>
    <testcase classname="0.15.0" name="mcp.task.waiting"/>
    <testcase classname="0.15.0" name="mcp.task.elicitation"/>
    <testcase classname="0.15.0" name="mcp.task.outside-write"/>
    <testcase classname="0.15.0" name="mcp.task.question"/>
    <testcase classname="0.15.0" name="mcp.task.refused"/>
    <testcase classname="0.15.0" name="mcp.task.yolo"/>
    <testcase classname="0.15.0" name="mcp.task.read"/>
    <testcase classname="0.15.0" name="mcp.task.hook-input"/>
    <testcase classname="0.15.0" name="mcp.task.folder"/>
    <testcase classname="0.15.0" name="mcp.task.check"/>
    <testcase classname="0.15.0" name="mcp.task.check-rounds"/>
    <testcase classname="0.15.0" name="mcp.task.one-approval"/>
    <testcase classname="0.15.0" name="mcp.task.allow-list"/>
    <testcase classname="0.15.0" name="mcp.task.dismissed-form"/>
    <testcase classname="0.15.0" name="mcp.task.conflict-resolved"/>
    <testcase classname="0.15.0" name="mcp.task.no-marker"/>
    <testcase classname="0.15.0" name="mcp.task.running-state"/>
    <testcase classname="0.15.0" name="mcp.task.only-allowed"/>
    <testcase classname="0.15.0" name="zcode.finishes"/>
    <testcase classname="0.15.0" name="zcode.stays-up"/>
    <testcase classname="0.15.0" name="zcode.envelope.frames"/>
    <testcase classname="0.15.0" name="zcode.envelope.one-reply"/>
    <testcase classname="0.15.0" name="zcode.envelope.parse-error"/>
    <testcase classname="0.15.0" name="zcode.envelope.no-jsonrpc"/>
    <testcase classname="0.15.0" name="zcode.envelope.unknown-method"/>
    <testcase classname="0.15.0" name="zcode.envelope.strict-params"/>
    <testcase classname="0.15.0" name="zcode.session.create"/>
    <testcase classname="0.15.0" name="zcode.session.unknown"/>
    <testcase classname="0.15.0" name="zcode.session.list"/>
    <testcase classname="0.15.0" name="zcode.turn.history"/>
    <testcase classname="0.15.0" name="zcode.turn.lock"/>
    <testcase classname="0.15.0" name="zcode.events.pushed"/>
    <testcase classname="0.15.0" name="zcode.events.deltas"/>
    <testcase classname="0.15.0" name="zcode.events.turn"/>
    <testcase classname="0.15.0" name="zcode.events.usage"/>
    <testcase classname="0.15.0" name="zcode.events.tool"/>
    <testcase classname="0.15.0" name="zcode.events.failure"/>
    <testcase classname="0.15.0" name="zcode.permission.allow"/>
    <testcase classname="0.15.0" name="zcode.permission.deny"/>
    <testcase classname="0.15.0" name="zcode.question"/>
    <testcase classname="0.15.0" name="zcode.stop.method"/>
    <testcase classname="0.15.0" name="zcode.stop.command"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.steer"/>
    <testcase classname="0.15.0" name="zcode.permission.edit"/>
    <testcase classname="0.15.0" name="zcode.permission.write"/>
    <testcase classname="0.15.0" name="zcode.permission.bash"/>
    <testcase classname="0.15.0" name="zcode.permission.fetch"/>
    <testcase classname="0.15.0" name="zcode.permission.mcp"/>
    <testcase classname="0.15.0" name="zcode.permission.always"/>
    <testcase classname="0.15.0" name="zcode.permission.plan"/>
    <testcase classname="0.15.0" name="zcode.permission.plan-approval"/>
    <testcase classname="0.15.0" name="zcode.permission.allowlist"><skipped message="unsupported: it takes no `toolAllowlist`"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.method.attachments"/>
    <testcase classname="0.15.0" name="zcode.method.read-limit"/>
    <testcase classname="0.15.0" name="zcode.method.set-mode"/>
    <testcase classname="0.15.0" name="zcode.method.set-model"/>
    <testcase classname="0.15.0" name="zcode.method.set-thought-level"/>
    <testcase classname="0.15.0" name="zcode.method.fork"/>
    <testcase classname="0.15.0" name="zcode.method.generate-text"/>
    <testcase classname="0.15.0" name="zcode.method.goal"/>
    <testcase classname="0.15.0" name="zcode.method.compact"/>
    <testcase classname="0.15.0" name="zcode.method.cancel-background-task"/>
    <testcase classname="0.15.0" name="zcode.method.usage"/>
    <testcase classname="0.15.0" name="zcode.method.capabilities"><skipped message="unsupported: it has no `runtime/capabilities`"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.method.mcp-list"/>
    <testcase classname="0.15.0" name="zcode.method.skills"><skipped message="unsupported: it has no `skills/referenceCatalog`"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.method.list"/>
    <testcase classname="0.15.0" name="zcode.method.close"/>
    <testcase classname="0.15.0" name="zcode.method.resume"/>
    <testcase classname="0.15.0" name="zcode.turn.recovers"/>
    <testcase classname="0.15.0" name="zcode.subagent.cancel"/>
    <testcase classname="0.15.0" name="zcode.permission.denylist.create"><skipped message="unsupported: it takes no `toolDenylist`"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.permission.denylist.resume"><skipped message="unsupported: it takes no `toolDenylist`"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.permission.allowlist.resume"><skipped message="unsupported: it takes no `toolAllowlist`"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.method.create-id"><skipped message="unsupported: it takes no `sessionId`"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.method.create-untitled"/>
    <testcase classname="0.15.0" name="zcode.method.create-directories"><skipped message="unsupported: it takes no `additionalDirectories`"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.method.goal-objective"/>
    <testcase classname="0.15.0" name="zcode.needs.params"><skipped message="unsupported: it lacks the param `additionalDirectories` of `session/create`, the param `toolAllowlist` of `session/create` and 38 more"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.needs.fields.turns"><skipped message="unsupported: it lacks the field `messages.info.error.data.attribution.providerErrorCode` of `snapshot`, the field `messages.info.error.data.attribution.reason` of `snapshot` and 19 more"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.needs.fields.sessions"><skipped message="unsupported: it lacks the field `independentPlanState` of `runtime/capabilities`, the field `planEnabled` of `session.updated` and 17 more"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.needs.fields.long-turns"><skipped message="unsupported: it lacks the field `ended.items.status` of `session/subagents`, the field `ended.items.toolCallId` of `session/subagents` and 3 more"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.needs.fields.v4"><skipped message="unsupported: it lacks the field `messages.info.metadata.inputIntent.planEnabled` of `snapshot`, the field `result.applied` of `v4/command` and 32 more"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.v4.accepted"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.v4.frames"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.v4.rows-range"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.v4.duplicate"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.v4.stale"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.v4.permission"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.v4.steer"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.v4.rewind.files"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.v4.rewind.keeps-edits"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.v4.edit-and-retry"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.v4.edit-settings"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.v4.fork"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.v4.rename"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.v4.delete"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.headless.json"/>
    <testcase classname="0.15.0" name="zcode.headless.stream"><skipped message="unsupported: it has no `--output-format`"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.headless.denies"><skipped message="unsupported: it has no `--output-format`"></skipped></testcase>
    <testcase classname="0.15.0" name="zcode.headless.failure"/>
    <testcase classname="0.15.0" name="zcode.headless.resume"/>
  </testsuite>
  <testsuite name="0.15.2" tests="419" failures="0" errors="0" skipped="45">
    <testcase classname="0.15.2" name="acp.startup.warnings-shown"/>
    <testcase classname="0.15.2" name="acp.initialize.version"/>
    <testcase classname="0.15.2" name="acp.initialize.auth-method"/>
    <testcase classname="0.15.2" name="acp.setup.no-zcode"/>
    <testcase classname="0.15.2" name="acp.setup.no-provider"/>
    <testcase classname="0.15.2" name="acp.provider.environment"/>
    <testcase classname="0.15.2" name="acp.provider.saved"/>
    <testcase classname="0.15.2" name="acp.provider.stale-url"/>
    <testcase classname="0.15.2" name="acp.provider.files"/>
    <testcase classname="0.15.2" name="acp.text.exact"/>
    <testcase classname="0.15.2" name="acp.text.thoughts"/>
    <testcase classname="0.15.2" name="acp.text.streams"/>
    <testcase classname="0.15.2" name="acp.turn.ends"/>
    <testcase classname="0.15.2" name="acp.turn.back-to-back"/>
    <testcase classname="0.15.2" name="acp.turn.nothing-after"/>
    <testcase classname="0.15.2" name="acp.turn.unasked"/>
    <testcase classname="0.15.2" name="acp.sessions.never-cross"/>
    <testcase classname="0.15.2" name="acp.sessions.side-by-side"/>
    <testcase classname="0.15.2" name="acp.turn.outlasts-compaction"/>
    <testcase classname="0.15.2" name="acp.turn.outlasts-overflow"/>
    <testcase classname="0.15.2" name="acp.turn.outlasts-output-limit"/>
    <testcase classname="0.15.2" name="acp.turn.outlasts-broken-stream"/>
    <testcase classname="0.15.2" name="acp.turn.outlasts-stop-hook"/>
    <testcase classname="0.15.2" name="acp.text.streams-after-pause"/>
    <testcase classname="0.15.2" name="acp.text.discarded"/>
    <testcase classname="0.15.2" name="acp.tools.exit-code"><skipped message="unsupported: this build gives no exit code"></skipped></testcase>
    <testcase classname="0.15.2" name="acp.tools.lifecycle"/>
    <testcase classname="0.15.2" name="acp.tools.announced-once"/>
    <testcase classname="0.15.2" name="acp.tools.true-state"/>
    <testcase classname="0.15.2" name="acp.tools.kind"/>
    <testcase classname="0.15.2" name="acp.tools.described"/>
    <testcase classname="0.15.2" name="acp.tools.absolute-paths"/>
    <testcase classname="0.15.2" name="acp.tools.diffs"/>
    <testcase classname="0.15.2" name="acp.tools.diffs-unasked"/>
    <testcase classname="0.15.2" name="acp.tools.output"/>
    <testcase classname="0.15.2" name="acp.tools.live-output"/>
    <testcase classname="0.15.2" name="acp.tools.terminal"/>
    <testcase classname="0.15.2" name="acp.permission.explicit-allow"/>
    <testcase classname="0.15.2" name="acp.permission.announced"/>
    <testcase classname="0.15.2" name="acp.permission.pending"/>
    <testcase classname="0.15.2" name="acp.permission.by-default"/>
    <testcase classname="0.15.2" name="acp.permission.allow"/>
    <testcase classname="0.15.2" name="acp.permission.reject"/>
    <testcase classname="0.15.2" name="acp.permission.unknown-option"/>
    <testcase classname="0.15.2" name="acp.permission.cancelled"/>
    <testcase classname="0.15.2" name="acp.question.as-permission"/>
    <testcase classname="0.15.2" name="acp.question.as-elicitation"/>
    <testcase classname="0.15.2" name="acp.plan-approval.as-permission"/>
    <testcase classname="0.15.2" name="acp.plan-approval.as-elicitation"/>
    <testcase classname="0.15.2" name="acp.approval.hook-input"/>
    <testcase classname="0.15.2" name="acp.approval.unaltered"/>
    <testcase classname="0.15.2" name="acp.approval.folder"/>
    <testcase classname="0.15.2" name="acp.plan.entries"/>
    <testcase classname="0.15.2" name="acp.usage.context-fill"/>
    <testcase classname="0.15.2" name="acp.usage.turn-total"/>
    <testcase classname="0.15.2" name="acp.usage.after-compaction"/>
    <testcase classname="0.15.2" name="acp.compaction.told"/>
    <testcase classname="0.15.2" name="acp.auth.status"/>
    <testcase classname="0.15.2" name="acp.auth.logout"/>
    <testcase classname="0.15.2" name="acp.title.set"><skipped message="unsupported: this build cannot rename a session"></skipped></testcase>
    <testcase classname="0.15.2" name="acp.title.refused"/>
    <testcase classname="0.15.2" name="acp.cancel.stop-reason"/>
    <testcase classname="0.15.2" name="acp.cancel.stops-work"/>
    <testcase classname="0.15.2" name="acp.cancel.ignored-stop"/>
    <testcase classname="0.15.2" name="acp.cancel.next-prompt"/>
    <testcase classname="0.15.2" name="acp.cancel.by-close"/>
    <testcase classname="0.15.2" name="acp.prompt.links"/>
    <testcase classname="0.15.2" name="acp.prompt.embedded"/>
    <testcase classname="0.15.2" name="acp.prompt.image"/>
    <testcase classname="0.15.2" name="acp.prompt.nothing-dropped"/>
    <testcase classname="0.15.2" name="acp.prompt.not-a-command"/>
    <testcase classname="0.15.2" name="acp.prompt.empty"/>
    <testcase classname="0.15.2" name="acp.prompt.mcp-servers"/>
    <testcase classname="0.15.2" name="acp.session.servers-added"/>
    <testcase classname="0.15.2" name="acp.session.additional-directories"><skipped message="unsupported: this build takes one folder"></skipped></testcase>
    <testcase classname="0.15.2" name="acp.session.history-as-seen"/>
    <testcase classname="0.15.2" name="acp.session.reply-first"/>
    <testcase classname="0.15.2" name="acp.session.title"/>
    <testcase classname="0.15.2" name="acp.session.commands"/>
    <testcase classname="0.15.2" name="acp.session.list"/>
    <testcase classname="0.15.2" name="acp.session.load"/>
    <testcase classname="0.15.2" name="acp.session.resume"/>
    <testcase classname="0.15.2" name="acp.session.resume-keeps-model"/>
    <testcase classname="0.15.2" name="acp.mode.guarded"/>
    <testcase classname="0.15.2" name="acp.thought-level.refused"/>
    <testcase classname="0.15.2" name="acp.mode.set"/>
    <testcase classname="0.15.2" name="acp.mode.unknown"/>
    <testcase classname="0.15.2" name="acp.mode.not-inherited"/>
    <testcase classname="0.15.2" name="acp.mode.from-environment"/>
    <testcase classname="0.15.2" name="acp.mode.follows-plan"/>
    <testcase classname="0.15.2" name="acp.option.mode"/>
    <testcase classname="0.15.2" name="acp.option.model"/>
    <testcase classname="0.15.2" name="acp.option.thought-level"/>
    <testcase classname="0.15.2" name="acp.option.set-model"/>
    <testcase classname="0.15.2" name="acp.session.never-lost"/>
    <testcase classname="0.15.2" name="acp.session.load-unprompted"/>
    <testcase classname="0.15.2" name="acp.session.model-retired"/>
    <testcase classname="0.15.2" name="acp.mode.plan-over-yolo"/>
    <testcase classname="0.15.2" name="acp.mode.plan-kept"/>
    <testcase classname="0.15.2" name="acp.mode.true-after-load"/>
    <testcase classname="0.15.2" name="acp.failure.never-success"/>
    <testcase classname="0.15.2" name="acp.failure.reason"/>
    <testcase classname="0.15.2" name="acp.failure.deepest-cause"/>
    <testcase classname="0.15.2" name="acp.failure.transient"/>
    <testcase classname="0.15.2" name="acp.failure.wait-unit"/>
    <testcase classname="0.15.2" name="acp.failure.bad-key"/>
    <testcase classname="0.15.2" name="acp.failure.data"/>
    <testcase classname="0.15.2" name="acp.failure.retry-after"/>
    <testcase classname="0.15.2" name="acp.failure.not-retried"/>
    <testcase classname="0.15.2" name="acp.failure.session-survives"/>
    <testcase classname="0.15.2" name="acp.failure.retries-shown"/>
    <testcase classname="0.15.2" name="acp.failure.of-goal"/>
    <testcase classname="0.15.2" name="acp.failure.unprompted"/>
    <testcase classname="0.15.2" name="acp.notice.where-offered"/>
    <testcase classname="0.15.2" name="acp.fault.unknown-event"/>
    <testcase classname="0.15.2" name="acp.fault.lose-next-event"/>
    <testcase classname="0.15.2" name="acp.fault.repeat-next-event"/>
    <testcase classname="0.15.2" name="acp.fault.delay-next-event"/>
    <testcase classname="0.15.2" name="acp.fault.lose-turn-end"/>
    <testcase classname="0.15.2" name="acp.fault.junk-line"/>
    <testcase classname="0.15.2" name="acp.fault.huge-frame"/>
    <testcase classname="0.15.2" name="acp.fault.non-object-line"/>
    <testcase classname="0.15.2" name="acp.fault.invalid-utf8"/>
    <testcase classname="0.15.2" name="acp.fault.unknown-request"/>
    <testcase classname="0.15.2" name="acp.fault.unknown-request-refused"/>
    <testcase classname="0.15.2" name="acp.fault.unloaded-session"/>
    <testcase classname="0.15.2" name="acp.crash.reported"/>
    <testcase classname="0.15.2" name="acp.crash.recovers"/>
    <testcase classname="0.15.2" name="acp.stall.bounded"/>
    <testcase classname="0.15.2" name="acp.stall.not-while-moving"/>
    <testcase classname="0.15.2" name="acp.finishes"/>
    <testcase classname="0.15.2" name="acp.rpc.one-reply"/>
    <testcase classname="0.15.2" name="acp.rpc.only-frames"/>
    <testcase classname="0.15.2" name="acp.keys.never-leak"/>
    <testcase classname="0.15.2" name="acp.exit.no-process"/>
    <testcase classname="0.15.2" name="acp.exit.no-files"/>
    <testcase classname="0.15.2" name="acp.zcode.requests-answered"/>
    <testcase classname="0.15.2" name="acp.zcode.stays-up"/>
    <testcase classname="0.15.2" name="acp.zcode.envelope"/>
    <testcase classname="0.15.2" name="acp.schema.valid"/>
    <testcase classname="0.15.2" name="acp.schema.extras-in-meta"/>
    <testcase classname="0.15.2" name="acp.updates.advertised-only"/>
    <testcase classname="0.15.2" name="acp.replay.faithful"/>
    <testcase classname="0.15.2" name="acp.errors.well-formed"/>
    <testcase classname="0.15.2" name="acp.errors.unknown-method"/>
    <testcase classname="0.15.2" name="acp.errors.bad-json"/>
    <testcase classname="0.15.2" name="acp.errors.unknown-session"/>
    <testcase classname="0.15.2" name="acp.steering.injected"/>
    <testcase classname="0.15.2" name="acp.steering.unread"/>
    <testcase classname="0.15.2" name="acp.steering.idle"/>
    <testcase classname="0.15.2" name="acp.ext.session.steer"/>
    <testcase classname="0.15.2" name="acp.ext.session.set-mode"/>
    <testcase classname="0.15.2" name="acp.ext.session.set-model"/>
    <testcase classname="0.15.2" name="acp.ext.session.set-thought-level"/>
    <testcase classname="0.15.2" name="acp.ext.session.fork"/>
    <testcase classname="0.15.2" name="acp.ext.session.goal"/>
    <testcase classname="0.15.2" name="acp.ext.session.cancel-background-task"/>
    <testcase classname="0.15.2" name="acp.ext.session.rewind"/>
    <testcase classname="0.15.2" name="acp.ext.session.rewind-cascade"/>
    <testcase classname="0.15.2" name="acp.ext.session.compact"/>
    <testcase classname="0.15.2" name="acp.ext.prompt.enhance"/>
    <testcase classname="0.15.2" name="acp.ext.prompt.enhance.start"/>
    <testcase classname="0.15.2" name="acp.ext.prompt.enhance.cancel"/>
    <testcase classname="0.15.2" name="acp.ext.workspace.read-state"/>
    <testcase classname="0.15.2" name="acp.ext.workspace.generate-text"/>
    <testcase classname="0.15.2" name="acp.ext.workspace.set-default-model"/>
    <testcase classname="0.15.2" name="acp.ext.workspace.set-default-mode"/>
    <testcase classname="0.15.2" name="acp.ext.workspace.set-default-thought-level"/>
    <testcase classname="0.15.2" name="acp.ext.workspace.upsert-model-provider"/>
    <testcase classname="0.15.2" name="acp.ext.workspace.remove-model-provider"/>
    <testcase classname="0.15.2" name="acp.ext.session.update-runtime-model-config"/>
    <testcase classname="0.15.2" name="acp.ext.workspace.update-provider-registry"/>
    <testcase classname="0.15.2" name="acp.session.fork"/>
    <testcase classname="0.15.2" name="acp.ext.compact-waits"/>
    <testcase classname="0.15.2" name="acp.ext.goal-waits"/>
    <testcase classname="0.15.2" name="acp.ext.both-names"/>
    <testcase classname="0.15.2" name="acp.ext.advertised"/>
    <testcase classname="0.15.2" name="acp.ext.says-unsupported"/>
    <testcase classname="0.15.2" name="acp.ext.missing-param"/>
    <testcase classname="0.15.2" name="acp.subagent.asks-late"/>
    <testcase classname="0.15.2" name="acp.subagent.cancelled"/>
    <testcase classname="0.15.2" name="acp.subagent.not-listed"/>
    <testcase classname="0.15.2" name="acp.subagent.nested"/>
    <testcase classname="0.15.2" name="acp.subagent.child-session"/>
    <testcase classname="0.15.2" name="acp.task.start-to-end"/>
    <testcase classname="0.15.2" name="acp.task.stop"/>
    <testcase classname="0.15.2" name="acp.undo.previews"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.2" name="acp.undo.restores"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.2" name="acp.undo.names-conflict"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.2" name="acp.undo.keeps-edits"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.2" name="acp.retry.runs-again"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.2" name="acp.retry.asks-first"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.2" name="acp.retry.replaces"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.2" name="acp.session.delete"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.2" name="acp.undo.skips-no-turn"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.2" name="acp.retry.keeps-mode"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.2" name="acp.retry.keeps-attachments"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.2" name="acp.retry.ignores-open-file"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.2" name="acp.fork.keeps-edits"/>
    <testcase classname="0.15.2" name="acp.rewind.keeps-edits"/>
    <testcase classname="0.15.2" name="acp.command.with-attachment"/>
    <testcase classname="0.15.2" name="acp.command.rename-early"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.2" name="acp.command.no-model-call"/>
    <testcase classname="0.15.2" name="acp.command.status"/>
    <testcase classname="0.15.2" name="acp.command.usage"/>
    <testcase classname="0.15.2" name="acp.command.mcp"/>
    <testcase classname="0.15.2" name="acp.command.rename"><skipped message="unsupported: this build has no v4/command"></skipped></testcase>
    <testcase classname="0.15.2" name="acp.command.help"/>
    <testcase classname="0.15.2" name="acp.command.misused"/>
    <testcase classname="0.15.2" name="acp.command.users-own-wins"/>
    <testcase classname="0.15.2" name="acp.command.skills"><skipped message="unsupported: this build lists no skills"></skipped></testcase>
    <testcase classname="0.15.2" name="acp.command.review"/>
    <testcase classname="0.15.2" name="acp.effects.choices"/>
    <testcase classname="0.15.2" name="acp.effects.prompt"/>
    <testcase classname="0.15.2" name="acp.effects.conversation"/>
    <testcase classname="0.15.2" name="acp.effects.summary"/>
    <testcase classname="0.15.2" name="acp.effects.consent"/>
    <testcase classname="0.15.2" name="acp.effects.disk"/>
    <testcase classname="0.15.2" name="acp.effects.tool-results"/>
    <testcase classname="0.15.2" name="acp.effects.model-calls"/>
    <testcase classname="0.15.2" name="acp.effects.turn-told"/>
    <testcase classname="0.15.2" name="acp.effects.session-told"/>
    <testcase classname="0.15.2" name="acp.client.seen-and-given"/>
    <testcase classname="0.15.2" name="acp.client.yes-counts"/>
    <testcase classname="0.15.2" name="acp.client.question-shown"/>
    <testcase classname="0.15.2" name="acp.client.one-line-titles"/>
    <testcase classname="0.15.2" name="acp.client.undo-shown"><skipped message="unsupported: this build has no v4/conversation/fileRewindPreview"></skipped></testcase>
    <testcase classname="0.15.2" name="acp.client.subagent-seen"/>
    <testcase classname="0.15.2" name="acp.client.own-turn-seen"/>
    <testcase classname="0.15.2" name="acp.client.no-colour-codes"/>
    <testcase classname="0.15.2" name="acp.client.subagent-kind"/>
    <testcase classname="0.15.2" name="acp.client.refusal-explained"/>
    <testcase classname="0.15.2" name="acp.client.error-apart"/>
    <testcase classname="0.15.2" name="acp.client.quiet-stderr"/>
    <testcase classname="0.15.2" name="acp.client.list-readable"/>
    <testcase classname="0.15.2" name="mcp.finishes"/>
    <testcase classname="0.15.2" name="mcp.rpc.one-reply"/>
    <testcase classname="0.15.2" name="mcp.rpc.only-frames"/>
    <testcase classname="0.15.2" name="mcp.keys.never-leak"/>
    <testcase classname="0.15.2" name="mcp.exit.no-process"/>
    <testcase classname="0.15.2" name="mcp.exit.no-files"/>
    <testcase classname="0.15.2" name="mcp.zcode.requests-answered"/>
    <testcase classname="0.15.2" name="mcp.zcode.stays-up"/>
    <testcase classname="0.15.2" name="mcp.zcode.envelope"/>
    <testcase classname="0.15.2" name="mcp.revision.2024-11-05"/>
    <testcase classname="0.15.2" name="mcp.revision.2025-03-26"/>
    <testcase classname="0.15.2" name="mcp.revision.2025-06-18"/>
    <testcase classname="0.15.2" name="mcp.revision.2025-11-25"/>
    <testcase classname="0.15.2" name="mcp.revision.2026-07-28"/>
    <testcase classname="0.15.2" name="mcp.rpc.schema"/>
    <testcase classname="0.15.2" name="mcp.rpc.unknown"/>
    <testcase classname="0.15.2" name="mcp.rpc.bad-line"/>
    <testcase classname="0.15.2" name="mcp.rpc.long-line"/>
    <testcase classname="0.15.2" name="mcp.tools.review-input"/>
    <testcase classname="0.15.2" name="mcp.tools.annotations"/>
    <testcase classname="0.15.2" name="mcp.tools.instructions"/>
    <testcase classname="0.15.2" name="mcp.tools.bad-input"/>
    <testcase classname="0.15.2" name="mcp.tools.capabilities"/>
    <testcase classname="0.15.2" name="mcp.review.text"/>
    <testcase classname="0.15.2" name="mcp.review.structured"/>
    <testcase classname="0.15.2" name="mcp.review.input"/>
    <testcase classname="0.15.2" name="mcp.review.large-input"/>
    <testcase classname="0.15.2" name="mcp.review.language"/>
    <testcase classname="0.15.2" name="mcp.review.missing-file"/>
    <testcase classname="0.15.2" name="mcp.review.model"/>
    <testcase classname="0.15.2" name="mcp.review.no-title"/>
    <testcase classname="0.15.2" name="mcp.git.working-tree"/>
    <testcase classname="0.15.2" name="mcp.git.staged"/>
    <testcase classname="0.15.2" name="mcp.git.range"/>
    <testcase classname="0.15.2" name="mcp.git.no-options"/>
    <testcase classname="0.15.2" name="mcp.read-only.files"/>
    <testcase classname="0.15.2" name="mcp.read-only.mode"/>
    <testcase classname="0.15.2" name="mcp.read-only.tool-list"/>
    <testcase classname="0.15.2" name="mcp.read-only.no-servers"/>
    <testcase classname="0.15.2" name="mcp.read-only.project-config"/>
    <testcase classname="0.15.2" name="mcp.read-only.project-servers"/>
    <testcase classname="0.15.2" name="mcp.read-only.home-folder"/>
    <testcase classname="0.15.2" name="mcp.read-only.trusted-config"/>
    <testcase classname="0.15.2" name="mcp.progress.sent"/>
    <testcase classname="0.15.2" name="mcp.progress.orderly"/>
    <testcase classname="0.15.2" name="mcp.ping.during-call"/>
    <testcase classname="0.15.2" name="mcp.cancel.no-result"/>
    <testcase classname="0.15.2" name="mcp.cancel.stops-work"/>
    <testcase classname="0.15.2" name="mcp.cancel.frees-slot"/>
    <testcase classname="0.15.2" name="mcp.job.result"/>
    <testcase classname="0.15.2" name="mcp.job.cancel"/>
    <testcase classname="0.15.2" name="mcp.failure.reported"/>
    <testcase classname="0.15.2" name="mcp.failure.code"/>
    <testcase classname="0.15.2" name="mcp.failure.recovers"/>
    <testcase classname="0.15.2" name="mcp.retry.rate-limit"/>
    <testcase classname="0.15.2" name="mcp.retry.nothing-else"/>
    <testcase classname="0.15.2" name="mcp.retry.waits"/>
    <testcase classname="0.15.2" name="mcp.lock.exclusive"/>
    <testcase classname="0.15.2" name="mcp.lock.killed-owner"/>
    <testcase classname="0.15.2" name="mcp.task.state"/>
    <testcase classname="0.15.2" name="mcp.task.annotations"/>
    <testcase classname="0.15.2" name="mcp.task.off"/>
    <testcase classname="0.15.2" name="mcp.task.continues"/>
    <testcase classname="0.15.2" name="mcp.task.steers"/>
    <testcase classname="0.15.2" name="mcp.task.from-review"/>
    <testcase classname="0.15.2" name="mcp.task.side-by-side"/>
    <testcase classname="0.15.2" name="mcp.task.cancel"/>
    <testcase classname="0.15.2" name="mcp.task.discard"/>
    <testcase classname="0.15.2" name="mcp.task.survives-kill"/>
    <testcase classname="0.15.2" name="mcp.task.no-second-try"/>
    <testcase classname="0.15.2" name="mcp.task.project-config"/>
    <testcase classname="0.15.2" name="mcp.task.no-repository"/>
    <testcase classname="0.15.2" name="mcp.task.bad-input"/>
    <testcase classname="0.15.2" name="mcp.task.damaged-file"/>
    <testcase classname="0.15.2" name="mcp.task.tree-untouched"/>
    <testcase classname="0.15.2" name="mcp.task.starts-from-tree"/>
    <testcase classname="0.15.2" name="mcp.task.changes"/>
    <testcase classname="0.15.2" name="mcp.task.long-patch"/>
    <testcase classname="0.15.2" name="mcp.task.apply"/>
    <testcase classname="0.15.2" name="mcp.task.conflict"/>
    <testcase classname="0.15.2" name="mcp.task.in-place"/>
    <testcase classname="0.15.2" name="mcp.task.commands-ask"/>
    <testcase classname="0.15.2" name="mcp.task.waiting"/>
    <testcase classname="0.15.2" name="mcp.task.elicitation"/>
    <testcase classname="0.15.2" name="mcp.task.outside-write"/>
    <testcase classname="0.15.2" name="mcp.task.question"/>
    <testcase classname="0.15.2" name="mcp.task.refused"/>
    <testcase classname="0.15.2" name="mcp.task.yolo"/>
    <testcase classname="0.15.2" name="mcp.task.read"/>
    <testcase classname="0.15.2" name="mcp.task.hook-input"/>
    <testcase classname="0.15.2" name="mcp.task.folder"/>
    <testcase classname="0.15.2" name="mcp.task.check"/>
    <testcase classname="0.15.2" name="mcp.task.check-rounds"/>
    <testcase classname="0.15.2" name="mcp.task.one-approval"/>
    <testcase classname="0.15.2" name="mcp.task.allow-list"/>
    <testcase classname="0.15.2" name="mcp.task.dismissed-form"/>
    <testcase classname="0.15.2" name="mcp.task.conflict-resolved"/>
    <testcase classname="0.15.2" name="mcp.task.no-marker"/>
    <testcase classname="0.15.2" name="mcp.task.running-state"/>
    <testcase classname="0.15.2" name="mcp.task.only-allowed"/>
    <testcase classname="0.15.2" name="zcode.finishes"/>
    <testcase classname="0.15.2" name="zcode.stays-up"/>
    <testcase classname="0.15.2" name="zcode.envelope.frames"/>
    <testcase classname="0.15.2" name="zcode.envelope.one-reply"/>
    <testcase classname="0.15.2" name="zcode.envelope.parse-error"/>
    <testcase classname="0.15.2" name="zcode.envelope.no-jsonrpc"/>
    <testcase classname="0.15.2" name="zcode.envelope.unknown-method"/>
    <testcase classname="0.15.2" name="zcode.envelope.strict-params"/>
    <testcase classname="0.15.2" name="zcode.session.create"/>
    <testcase classname="0.15.2" name="zcode.session.unknown"/>
    <testcase classname="0.15.2" name="zcode.session.list"/>
    <testcase classname="0.15.2" name="zcode.turn.history"/>
    <testcase classname="0.15.2" name="zcode.turn.lock"/>
    <testcase classname="0.15.2" name="zcode.events.pushed"/>
    <testcase classname="0.15.2" name="zcode.events.deltas"/>
    <testcase classname="0.15.2" name="zcode.events.turn"/>
    <testcase classname="0.15.2" name="zcode.events.usage"/>
    <testcase classname="0.15.2" name="zcode.events.tool"/>
    <testcase classname="0.15.2" name="zcode.events.failure"/>
    <testcase classname="0.15.2" name="zcode.permission.allow"/>
    <testcase classname="0.15.2" name="zcode.permission.deny"/>
    <testcase classname="0.15.2" name="zcode.question"/>
    <testcase classname="0.15.2" name="zcode.stop.method"/>
    <testcase classname="0.15.2" name="zcode.stop.command"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.2" name="zcode.steer"/>
    <testcase classname="0.15.2" name="zcode.permission.edit"/>
    <testcase classname="0.15.2" name="zcode.permission.write"/>
    <testcase classname="0.15.2" name="zcode.permission.bash"/>
    <testcase classname="0.15.2" name="zcode.permission.fetch"/>
    <testcase classname="0.15.2" name="zcode.permission.mcp"/>
    <testcase classname="0.15.2" name="zcode.permission.always"/>
    <testcase classname="0.15.2" name="zcode.permission.plan"/>
    <testcase classname="0.15.2" name="zcode.permission.plan-approval"/>
    <testcase classname="0.15.2" name="zcode.permission.allowlist"/>
    <testcase classname="0.15.2" name="zcode.method.attachments"/>
    <testcase classname="0.15.2" name="zcode.method.read-limit"/>
    <testcase classname="0.15.2" name="zcode.method.set-mode"/>
    <testcase classname="0.15.2" name="zcode.method.set-model"/>
    <testcase classname="0.15.2" name="zcode.method.set-thought-level"/>
    <testcase classname="0.15.2" name="zcode.method.fork"/>
    <testcase classname="0.15.2" name="zcode.method.generate-text"/>
    <testcase classname="0.15.2" name="zcode.method.goal"/>
    <testcase classname="0.15.2" name="zcode.method.compact"/>
    <testcase classname="0.15.2" name="zcode.method.cancel-background-task"/>
    <testcase classname="0.15.2" name="zcode.method.usage"/>
    <testcase classname="0.15.2" name="zcode.method.capabilities"><skipped message="unsupported: it has no `runtime/capabilities`"></skipped></testcase>
    <testcase classname="0.15.2" name="zcode.method.mcp-list"/>
    <testcase classname="0.15.2" name="zcode.method.skills"><skipped message="unsupported: it has no `skills/referenceCatalog`"></skipped></testcase>
    <testcase classname="0.15.2" name="zcode.method.list"/>
    <testcase classname="0.15.2" name="zcode.method.close"/>
    <testcase classname="0.15.2" name="zcode.method.resume"/>
    <testcase classname="0.15.2" name="zcode.turn.recovers"/>
    <testcase classname="0.15.2" name="zcode.subagent.cancel"/>
    <testcase classname="0.15.2" name="zcode.permission.denylist.create"/>
    <testcase classname="0.15.2" name="zcode.permission.denylist.resume"/>
    <testcase classname="0.15.2" name="zcode.permission.allowlist.resume"/>
    <testcase classname="0.15.2" name="zcode.method.create-id"><skipped message="unsupported: it takes no `sessionId`"></skipped></testcase>
    <testcase classname="0.15.2" name="zcode.method.create-untitled"/>
    <testcase classname="0.15.2" name="zcode.method.create-directories"><skipped message="unsupported: it takes no `additionalDirectories`"></skipped></testcase>
    <testcase classname="0.15.2" name="zcode.method.goal-objective"/>
    <testcase classname="0.15.2" name="zcode.needs.params"><skipped message="unsupported: it lacks the param `additionalDirectories` of `session/create`, the param `sessionId` of `session/subagents` and 34 more"></skipped></testcase>
    <testcase classname="0.15.2" name="zcode.needs.fields.turns"><skipped message="unsupported: it lacks the field `messages.info.error.data.attribution.providerErrorCode` of `snapshot`, the field `messages.info.error.data.attribution.reason` of `snapshot` and 19 more"></skipped></testcase>
    <testcase classname="0.15.2" name="zcode.needs.fields.sessions"><skipped message="unsupported: it lacks the field `independentPlanState` of `runtime/capabilities`, the field `planEnabled` of `session.updated` and 17 more"></skipped></testcase>
    <testcase classname="0.15.2" name="zcode.needs.fields.long-turns"><skipped message="unsupported: it lacks the field `ended.items.status` of `session/subagents`, the field `ended.items.toolCallId` of `session/subagents` and 3 more"></skipped></testcase>
    <testcase classname="0.15.2" name="zcode.needs.fields.v4"><skipped message="unsupported: it lacks the field `messages.info.metadata.inputIntent.planEnabled` of `snapshot`, the field `result.applied` of `v4/command` and 32 more"></skipped></testcase>
    <testcase classname="0.15.2" name="zcode.v4.accepted"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.2" name="zcode.v4.frames"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.2" name="zcode.v4.rows-range"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.2" name="zcode.v4.duplicate"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.2" name="zcode.v4.stale"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.2" name="zcode.v4.permission"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.2" name="zcode.v4.steer"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.2" name="zcode.v4.rewind.files"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.2" name="zcode.v4.rewind.keeps-edits"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.2" name="zcode.v4.edit-and-retry"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.2" name="zcode.v4.edit-settings"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.2" name="zcode.v4.fork"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.2" name="zcode.v4.rename"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.2" name="zcode.v4.delete"><skipped message="unsupported: it has no `v4/command`"></skipped></testcase>
    <testcase classname="0.15.2" name="zcode.headless.json"/>
    <testcase classname="0.15.2" name="zcode.headless.stream"><skipped message="unsupported: it has no `--output-format`"></skipped></testcase>
    <testcase classname="0.15.2" name="zcode.headless.denies"><skipped message="unsupported: it has no `--output-format`"></skipped></testcase>
    <testcase classname="0.15.2" name="zcode.headless.failure"/>
    <testcase classname="0.15.2" name="zcode.headless.resume"/>
  </testsuite>
  <testsuite name="0.15.2+app3.5.3" tests="419" failures="0" errors="0" skipped="16">
    <testcase classname="0.15.2+app3.5.3" name="acp.startup.warnings-shown"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.initialize.version"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.initialize.auth-method"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.setup.no-zcode"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.setup.no-provider"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.provider.environment"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.provider.saved"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.provider.stale-url"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.provider.files"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.text.exact"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.text.thoughts"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.text.streams"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.turn.ends"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.turn.back-to-back"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.turn.nothing-after"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.turn.unasked"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.sessions.never-cross"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.sessions.side-by-side"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.turn.outlasts-compaction"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.turn.outlasts-overflow"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.turn.outlasts-output-limit"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.turn.outlasts-broken-stream"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.turn.outlasts-stop-hook"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.text.streams-after-pause"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.text.discarded"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.tools.exit-code"><skipped message="unsupported: this build gives no exit code"></skipped></testcase>
    <testcase classname="0.15.2+app3.5.3" name="acp.tools.lifecycle"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.tools.announced-once"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.tools.true-state"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.tools.kind"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.tools.described"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.tools.absolute-paths"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.tools.diffs"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.tools.diffs-unasked"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.tools.output"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.tools.live-output"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.tools.terminal"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.permission.explicit-allow"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.permission.announced"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.permission.pending"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.permission.by-default"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.permission.allow"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.permission.reject"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.permission.unknown-option"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.permission.cancelled"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.question.as-permission"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.question.as-elicitation"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.plan-approval.as-permission"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.plan-approval.as-elicitation"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.approval.hook-input"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.approval.unaltered"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.approval.folder"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.plan.entries"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.usage.context-fill"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.usage.turn-total"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.usage.after-compaction"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.compaction.told"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.auth.status"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.auth.logout"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.title.set"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.title.refused"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.cancel.stop-reason"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.cancel.stops-work"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.cancel.ignored-stop"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.cancel.next-prompt"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.cancel.by-close"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.prompt.links"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.prompt.embedded"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.prompt.image"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.prompt.nothing-dropped"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.prompt.not-a-command"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.prompt.empty"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.prompt.mcp-servers"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.session.servers-added"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.session.additional-directories"><skipped message="unsupported: this build takes one folder"></skipped></testcase>
    <testcase classname="0.15.2+app3.5.3" name="acp.session.history-as-seen"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.session.reply-first"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.session.title"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.session.commands"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.session.list"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.session.load"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.session.resume"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.session.resume-keeps-model"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.mode.guarded"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.thought-level.refused"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.mode.set"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.mode.unknown"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.mode.not-inherited"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.mode.from-environment"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.mode.follows-plan"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.option.mode"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.option.model"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.option.thought-level"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.option.set-model"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.session.never-lost"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.session.load-unprompted"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.session.model-retired"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.mode.plan-over-yolo"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.mode.plan-kept"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.mode.true-after-load"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.failure.never-success"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.failure.reason"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.failure.deepest-cause"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.failure.transient"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.failure.wait-unit"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.failure.bad-key"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.failure.data"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.failure.retry-after"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.failure.not-retried"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.failure.session-survives"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.failure.retries-shown"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.failure.of-goal"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.failure.unprompted"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.notice.where-offered"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.fault.unknown-event"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.fault.lose-next-event"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.fault.repeat-next-event"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.fault.delay-next-event"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.fault.lose-turn-end"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.fault.junk-line"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.fault.huge-frame"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.fault.non-object-line"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.fault.invalid-utf8"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.fault.unknown-request"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.fault.unknown-request-refused"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.fault.unloaded-session"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.crash.reported"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.crash.recovers"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.stall.bounded"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.stall.not-while-moving"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.finishes"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.rpc.one-reply"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.rpc.only-frames"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.keys.never-leak"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.exit.no-process"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.exit.no-files"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.zcode.requests-answered"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.zcode.stays-up"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.zcode.envelope"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.schema.valid"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.schema.extras-in-meta"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.updates.advertised-only"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.replay.faithful"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.errors.well-formed"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.errors.unknown-method"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.errors.bad-json"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.errors.unknown-session"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.steering.injected"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.steering.unread"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.steering.idle"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.session.steer"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.session.set-mode"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.session.set-model"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.session.set-thought-level"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.session.fork"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.session.goal"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.session.cancel-background-task"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.session.rewind"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.session.rewind-cascade"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.session.compact"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.prompt.enhance"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.prompt.enhance.start"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.prompt.enhance.cancel"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.workspace.read-state"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.workspace.generate-text"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.workspace.set-default-model"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.workspace.set-default-mode"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.workspace.set-default-thought-level"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.workspace.upsert-model-provider"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.workspace.remove-model-provider"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.session.update-runtime-model-config"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.workspace.update-provider-registry"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.session.fork"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.compact-waits"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.goal-waits"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.both-names"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.advertised"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.says-unsupported"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.ext.missing-param"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.subagent.asks-late"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.subagent.cancelled"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.subagent.not-listed"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.subagent.nested"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.subagent.child-session"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.task.start-to-end"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.task.stop"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.undo.previews"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.undo.restores"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.undo.names-conflict"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.undo.keeps-edits"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.retry.runs-again"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.retry.asks-first"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.retry.replaces"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.session.delete"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.undo.skips-no-turn"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.retry.keeps-mode"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.retry.keeps-attachments"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.retry.ignores-open-file"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.fork.keeps-edits"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.rewind.keeps-edits"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.command.with-attachment"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.command.rename-early"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.command.no-model-call"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.command.status"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.command.usage"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.command.mcp"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.command.rename"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.command.help"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.command.misused"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.command.users-own-wins"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.command.skills"><skipped message="unsupported: this build lists no skills"></skipped></testcase>
    <testcase classname="0.15.2+app3.5.3" name="acp.command.review"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.effects.choices"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.effects.prompt"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.effects.conversation"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.effects.summary"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.effects.consent"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.effects.disk"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.effects.tool-results"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.effects.model-calls"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.effects.turn-told"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.effects.session-told"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.client.seen-and-given"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.client.yes-counts"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.client.question-shown"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.client.one-line-titles"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.client.undo-shown"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.client.subagent-seen"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.client.own-turn-seen"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.client.no-colour-codes"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.client.subagent-kind"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.client.refusal-explained"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.client.error-apart"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.client.quiet-stderr"/>
    <testcase classname="0.15.2+app3.5.3" name="acp.client.list-readable"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.finishes"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.rpc.one-reply"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.rpc.only-frames"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.keys.never-leak"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.exit.no-process"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.exit.no-files"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.zcode.requests-answered"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.zcode.stays-up"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.zcode.envelope"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.revision.2024-11-05"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.revision.2025-03-26"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.revision.2025-06-18"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.revision.2025-11-25"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.revision.2026-07-28"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.rpc.schema"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.rpc.unknown"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.rpc.bad-line"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.rpc.long-line"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.tools.review-input"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.tools.annotations"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.tools.instructions"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.tools.bad-input"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.tools.capabilities"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.review.text"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.review.structured"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.review.input"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.review.large-input"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.review.language"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.review.missing-file"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.review.model"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.review.no-title"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.git.working-tree"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.git.staged"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.git.range"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.git.no-options"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.read-only.files"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.read-only.mode"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.read-only.tool-list"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.read-only.no-servers"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.read-only.project-config"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.read-only.project-servers"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.read-only.home-folder"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.read-only.trusted-config"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.progress.sent"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.progress.orderly"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.ping.during-call"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.cancel.no-result"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.cancel.stops-work"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.cancel.frees-slot"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.job.result"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.job.cancel"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.failure.reported"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.failure.code"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.failure.recovers"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.retry.rate-limit"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.retry.nothing-else"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.retry.waits"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.lock.exclusive"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.lock.killed-owner"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.state"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.annotations"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.off"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.continues"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.steers"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.from-review"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.side-by-side"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.cancel"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.discard"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.survives-kill"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.no-second-try"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.project-config"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.no-repository"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.bad-input"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.damaged-file"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.tree-untouched"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.starts-from-tree"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.changes"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.long-patch"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.apply"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.conflict"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.in-place"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.commands-ask"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.waiting"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.elicitation"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.outside-write"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.question"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.refused"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.yolo"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.read"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.hook-input"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.folder"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.check"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.check-rounds"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.one-approval"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.allow-list"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.dismissed-form"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.conflict-resolved"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.no-marker"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.running-state"/>
    <testcase classname="0.15.2+app3.5.3" name="mcp.task.only-allowed"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.finishes"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.stays-up"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.envelope.frames"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.envelope.one-reply"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.envelope.parse-error"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.envelope.no-jsonrpc"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.envelope.unknown-method"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.envelope.strict-params"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.session.create"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.session.unknown"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.session.list"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.turn.history"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.turn.lock"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.events.pushed"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.events.deltas"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.events.turn"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.events.usage"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.events.tool"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.events.failure"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.permission.allow"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.permission.deny"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.question"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.stop.method"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.stop.command"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.steer"><skipped message="unsupported: it only queues the words, unless the follow-up mode is `guide`"></skipped></testcase>
    <testcase classname="0.15.2+app3.5.3" name="zcode.permission.edit"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.permission.write"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.permission.bash"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.permission.fetch"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.permission.mcp"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.permission.always"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.permission.plan"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.permission.plan-approval"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.permission.allowlist"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.method.attachments"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.method.read-limit"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.method.set-mode"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.method.set-model"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.method.set-thought-level"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.method.fork"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.method.generate-text"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.method.goal"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.method.compact"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.method.cancel-background-task"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.method.usage"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.method.capabilities"><skipped message="unsupported: it has no `runtime/capabilities`"></skipped></testcase>
    <testcase classname="0.15.2+app3.5.3" name="zcode.method.mcp-list"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.method.skills"><skipped message="unsupported: it has no `skills/referenceCatalog`"></skipped></testcase>
    <testcase classname="0.15.2+app3.5.3" name="zcode.method.list"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.method.close"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.method.resume"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.turn.recovers"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.subagent.cancel"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.permission.denylist.create"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.permission.denylist.resume"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.permission.allowlist.resume"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.method.create-id"><skipped message="unsupported: it takes no `sessionId`"></skipped></testcase>
    <testcase classname="0.15.2+app3.5.3" name="zcode.method.create-untitled"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.method.create-directories"><skipped message="unsupported: it takes no `additionalDirectories`"></skipped></testcase>
    <testcase classname="0.15.2+app3.5.3" name="zcode.method.goal-objective"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.needs.params"><skipped message="unsupported: it lacks the param `additionalDirectories` of `session/create`, the param `workspace` of `skills/referenceCatalog` and 7 more"></skipped></testcase>
    <testcase classname="0.15.2+app3.5.3" name="zcode.needs.fields.turns"><skipped message="unsupported: it lacks the field `messages.info.error.data.attribution.providerErrorCode` of `snapshot`, the field `messages.info.error.data.attribution.reason` of `snapshot` and 15 more"></skipped></testcase>
    <testcase classname="0.15.2+app3.5.3" name="zcode.needs.fields.sessions"><skipped message="unsupported: it lacks the field `independentPlanState` of `runtime/capabilities`, the field `planEnabled` of `session.updated` and 17 more"></skipped></testcase>
    <testcase classname="0.15.2+app3.5.3" name="zcode.needs.fields.long-turns"><skipped message="unsupported: it lacks the field `result.perf.detail.command.exitCode` of `tool.updated`, the field `result.perf.detail.command.timedOut` of `tool.updated` and the field `originMeta.workId` of `turn.started`"></skipped></testcase>
    <testcase classname="0.15.2+app3.5.3" name="zcode.needs.fields.v4"><skipped message="unsupported: it lacks the field `items.patches.lines` of `v4/conversation/fileChanges`, the field `items.patches.newLines` of `v4/conversation/fileChanges` and 21 more"></skipped></testcase>
    <testcase classname="0.15.2+app3.5.3" name="zcode.v4.accepted"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.v4.frames"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.v4.rows-range"><skipped message="unsupported: it has no `v4/conversation/rowsRange`"></skipped></testcase>
    <testcase classname="0.15.2+app3.5.3" name="zcode.v4.duplicate"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.v4.stale"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.v4.permission"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.v4.steer"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.v4.rewind.files"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.v4.rewind.keeps-edits"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.v4.edit-and-retry"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.v4.edit-settings"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.v4.fork"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.v4.rename"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.v4.delete"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.headless.json"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.headless.stream"><skipped message="unsupported: it has no `--output-format`"></skipped></testcase>
    <testcase classname="0.15.2+app3.5.3" name="zcode.headless.denies"><skipped message="unsupported: it has no `--output-format`"></skipped></testcase>
    <testcase classname="0.15.2+app3.5.3" name="zcode.headless.failure"/>
    <testcase classname="0.15.2+app3.5.3" name="zcode.headless.resume"/>
  </testsuite>
  <testsuite name="0.16.1" tests="419" failures="0" errors="0" skipped="17">
    <testcase classname="0.16.1" name="acp.startup.warnings-shown"/>
    <testcase classname="0.16.1" name="acp.initialize.version"/>
    <testcase classname="0.16.1" name="acp.initialize.auth-method"/>
    <testcase classname="0.16.1" name="acp.setup.no-zcode"/>
    <testcase classname="0.16.1" name="acp.setup.no-provider"/>
    <testcase classname="0.16.1" name="acp.provider.environment"/>
    <testcase classname="0.16.1" name="acp.provider.saved"/>
    <testcase classname="0.16.1" name="acp.provider.stale-url"/>
    <testcase classname="0.16.1" name="acp.provider.files"/>
    <testcase classname="0.16.1" name="acp.text.exact"/>
    <testcase classname="0.16.1" name="acp.text.thoughts"/>
    <testcase classname="0.16.1" name="acp.text.streams"/>
    <testcase classname="0.16.1" name="acp.turn.ends"/>
    <testcase classname="0.16.1" name="acp.turn.back-to-back"/>
    <testcase classname="0.16.1" name="acp.turn.nothing-after"/>
    <testcase classname="0.16.1" name="acp.turn.unasked"/>
    <testcase classname="0.16.1" name="acp.sessions.never-cross"/>
    <testcase classname="0.16.1" name="acp.sessions.side-by-side"/>
    <testcase classname="0.16.1" name="acp.turn.outlasts-compaction"/>
    <testcase classname="0.16.1" name="acp.turn.outlasts-overflow"/>
    <testcase classname="0.16.1" name="acp.turn.outlasts-output-limit"/>
    <testcase classname="0.16.1" name="acp.turn.outlasts-broken-stream"/>
    <testcase classname="0.16.1" name="acp.turn.outlasts-stop-hook"/>
    <testcase classname="0.16.1" name="acp.text.streams-after-pause"/>
    <testcase classname="0.16.1" name="acp.text.discarded"/>
    <testcase classname="0.16.1" name="acp.tools.exit-code"><skipped message="unsupported: this build gives no exit code"></skipped></testcase>
    <testcase classname="0.16.1" name="acp.tools.lifecycle"/>
    <testcase classname="0.16.1" name="acp.tools.announced-once"/>
    <testcase classname="0.16.1" name="acp.tools.true-state"/>
    <testcase classname="0.16.1" name="acp.tools.kind"/>
    <testcase classname="0.16.1" name="acp.tools.described"/>
    <testcase classname="0.16.1" name="acp.tools.absolute-paths"/>
    <testcase classname="0.16.1" name="acp.tools.diffs"/>
    <testcase classname="0.16.1" name="acp.tools.diffs-unasked"/>
    <testcase classname="0.16.1" name="acp.tools.output"/>
    <testcase classname="0.16.1" name="acp.tools.live-output"/>
    <testcase classname="0.16.1" name="acp.tools.terminal"/>
    <testcase classname="0.16.1" name="acp.permission.explicit-allow"/>
    <testcase classname="0.16.1" name="acp.permission.announced"/>
    <testcase classname="0.16.1" name="acp.permission.pending"/>
    <testcase classname="0.16.1" name="acp.permission.by-default"/>
    <testcase classname="0.16.1" name="acp.permission.allow"/>
    <testcase classname="0.16.1" name="acp.permission.reject"/>
    <testcase classname="0.16.1" name="acp.permission.unknown-option"/>
    <testcase classname="0.16.1" name="acp.permission.cancelled"/>
    <testcase classname="0.16.1" name="acp.question.as-permission"/>
    <testcase classname="0.16.1" name="acp.question.as-elicitation"/>
    <testcase classname="0.16.1" name="acp.plan-approval.as-permission"/>
    <testcase classname="0.16.1" name="acp.plan-approval.as-elicitation"/>
    <testcase classname="0.16.1" name="acp.approval.hook-input"/>
    <testcase classname="0.16.1" name="acp.approval.unaltered"/>
    <testcase classname="0.16.1" name="acp.approval.folder"/>
    <testcase classname="0.16.1" name="acp.plan.entries"/>
    <testcase classname="0.16.1" name="acp.usage.context-fill"/>
    <testcase classname="0.16.1" name="acp.usage.turn-total"/>
    <testcase classname="0.16.1" name="acp.usage.after-compaction"/>
    <testcase classname="0.16.1" name="acp.compaction.told"/>
    <testcase classname="0.16.1" name="acp.auth.status"/>
    <testcase classname="0.16.1" name="acp.auth.logout"/>
    <testcase classname="0.16.1" name="acp.title.set"/>
    <testcase classname="0.16.1" name="acp.title.refused"/>
    <testcase classname="0.16.1" name="acp.cancel.stop-reason"/>
    <testcase classname="0.16.1" name="acp.cancel.stops-work"/>
    <testcase classname="0.16.1" name="acp.cancel.ignored-stop"/>
    <testcase classname="0.16.1" name="acp.cancel.next-prompt"/>
    <testcase classname="0.16.1" name="acp.cancel.by-close"/>
    <testcase classname="0.16.1" name="acp.prompt.links"/>
    <testcase classname="0.16.1" name="acp.prompt.embedded"/>
    <testcase classname="0.16.1" name="acp.prompt.image"/>
    <testcase classname="0.16.1" name="acp.prompt.nothing-dropped"/>
    <testcase classname="0.16.1" name="acp.prompt.not-a-command"/>
    <testcase classname="0.16.1" name="acp.prompt.empty"/>
    <testcase classname="0.16.1" name="acp.prompt.mcp-servers"/>
    <testcase classname="0.16.1" name="acp.session.servers-added"/>
    <testcase classname="0.16.1" name="acp.session.additional-directories"><skipped message="unsupported: this build takes one folder"></skipped></testcase>
    <testcase classname="0.16.1" name="acp.session.history-as-seen"/>
    <testcase classname="0.16.1" name="acp.session.reply-first"/>
    <testcase classname="0.16.1" name="acp.session.title"/>
    <testcase classname="0.16.1" name="acp.session.commands"/>
    <testcase classname="0.16.1" name="acp.session.list"/>
    <testcase classname="0.16.1" name="acp.session.load"/>
    <testcase classname="0.16.1" name="acp.session.resume"/>
    <testcase classname="0.16.1" name="acp.session.resume-keeps-model"/>
    <testcase classname="0.16.1" name="acp.mode.guarded"/>
    <testcase classname="0.16.1" name="acp.thought-level.refused"/>
    <testcase classname="0.16.1" name="acp.mode.set"/>
    <testcase classname="0.16.1" name="acp.mode.unknown"/>
    <testcase classname="0.16.1" name="acp.mode.not-inherited"/>
    <testcase classname="0.16.1" name="acp.mode.from-environment"/>
    <testcase classname="0.16.1" name="acp.mode.follows-plan"/>
    <testcase classname="0.16.1" name="acp.option.mode"/>
    <testcase classname="0.16.1" name="acp.option.model"/>
    <testcase classname="0.16.1" name="acp.option.thought-level"/>
    <testcase classname="0.16.1" name="acp.option.set-model"/>
    <testcase classname="0.16.1" name="acp.session.never-lost"/>
    <testcase classname="0.16.1" name="acp.session.load-unprompted"/>
    <testcase classname="0.16.1" name="acp.session.model-retired"/>
    <testcase classname="0.16.1" name="acp.mode.plan-over-yolo"/>
    <testcase classname="0.16.1" name="acp.mode.plan-kept"/>
    <testcase classname="0.16.1" name="acp.mode.true-after-load"/>
    <testcase classname="0.16.1" name="acp.failure.never-success"/>
    <testcase classname="0.16.1" name="acp.failure.reason"/>
    <testcase classname="0.16.1" name="acp.failure.deepest-cause"/>
    <testcase classname="0.16.1" name="acp.failure.transient"/>
    <testcase classname="0.16.1" name="acp.failure.wait-unit"/>
    <testcase classname="0.16.1" name="acp.failure.bad-key"/>
    <testcase classname="0.16.1" name="acp.failure.data"/>
    <testcase classname="0.16.1" name="acp.failure.retry-after"/>
    <testcase classname="0.16.1" name="acp.failure.not-retried"/>
    <testcase classname="0.16.1" name="acp.failure.session-survives"/>
    <testcase classname="0.16.1" name="acp.failure.retries-shown"/>
    <testcase classname="0.16.1" name="acp.failure.of-goal"/>
    <testcase classname="0.16.1" name="acp.failure.unprompted"/>
    <testcase classname="0.16.1" name="acp.notice.where-offered"/>
    <testcase classname="0.16.1" name="acp.fault.unknown-event"/>
    <testcase classname="0.16.1" name="acp.fault.lose-next-event"/>
    <testcase classname="0.16.1" name="acp.fault.repeat-next-event"/>
    <testcase classname="0.16.1" name="acp.fault.delay-next-event"/>
    <testcase classname="0.16.1" name="acp.fault.lose-turn-end"/>
    <testcase classname="0.16.1" name="acp.fault.junk-line"/>
    <testcase classname="0.16.1" name="acp.fault.huge-frame"/>
    <testcase classname="0.16.1" name="acp.fault.non-object-line"/>
    <testcase classname="0.16.1" name="acp.fault.invalid-utf8"/>
    <testcase classname="0.16.1" name="acp.fault.unknown-request"/>
    <testcase classname="0.16.1" name="acp.fault.unknown-request-refused"/>
    <testcase classname="0.16.1" name="acp.fault.unloaded-session"/>
    <testcase classname="0.16.1" name="acp.crash.reported"/>
    <testcase classname="0.16.1" name="acp.crash.recovers"/>
    <testcase classname="0.16.1" name="acp.stall.bounded"/>
    <testcase classname="0.16.1" name="acp.stall.not-while-moving"/>
    <testcase classname="0.16.1" name="acp.finishes"/>
    <testcase classname="0.16.1" name="acp.rpc.one-reply"/>
    <testcase classname="0.16.1" name="acp.rpc.only-frames"/>
    <testcase classname="0.16.1" name="acp.keys.never-leak"/>
    <testcase classname="0.16.1" name="acp.exit.no-process"/>
    <testcase classname="0.16.1" name="acp.exit.no-files"/>
    <testcase classname="0.16.1" name="acp.zcode.requests-answered"/>
    <testcase classname="0.16.1" name="acp.zcode.stays-up"/>
    <testcase classname="0.16.1" name="acp.zcode.envelope"/>
    <testcase classname="0.16.1" name="acp.schema.valid"/>
    <testcase classname="0.16.1" name="acp.schema.extras-in-meta"/>
    <testcase classname="0.16.1" name="acp.updates.advertised-only"/>
    <testcase classname="0.16.1" name="acp.replay.faithful"/>
    <testcase classname="0.16.1" name="acp.errors.well-formed"/>
    <testcase classname="0.16.1" name="acp.errors.unknown-method"/>
    <testcase classname="0.16.1" name="acp.errors.bad-json"/>
    <testcase classname="0.16.1" name="acp.errors.unknown-session"/>
    <testcase classname="0.16.1" name="acp.steering.injected"/>
    <testcase classname="0.16.1" name="acp.steering.unread"/>
    <testcase classname="0.16.1" name="acp.steering.idle"/>
    <testcase classname="0.16.1" name="acp.ext.session.steer"/>
    <testcase classname="0.16.1" name="acp.ext.session.set-mode"/>
    <testcase classname="0.16.1" name="acp.ext.session.set-model"/>
    <testcase classname="0.16.1" name="acp.ext.session.set-thought-level"/>
    <testcase classname="0.16.1" name="acp.ext.session.fork"/>
    <testcase classname="0.16.1" name="acp.ext.session.goal"/>
    <testcase classname="0.16.1" name="acp.ext.session.cancel-background-task"/>
    <testcase classname="0.16.1" name="acp.ext.session.rewind"/>
    <testcase classname="0.16.1" name="acp.ext.session.rewind-cascade"/>
    <testcase classname="0.16.1" name="acp.ext.session.compact"/>
    <testcase classname="0.16.1" name="acp.ext.prompt.enhance"><skipped message="unsupported: this build has no prompt/enhance"></skipped></testcase>
    <testcase classname="0.16.1" name="acp.ext.prompt.enhance.start"><skipped message="unsupported: this build has no prompt/enhance/start"></skipped></testcase>
    <testcase classname="0.16.1" name="acp.ext.prompt.enhance.cancel"><skipped message="unsupported: this build has no prompt/enhance/cancel"></skipped></testcase>
    <testcase classname="0.16.1" name="acp.ext.workspace.read-state"/>
    <testcase classname="0.16.1" name="acp.ext.workspace.generate-text"/>
    <testcase classname="0.16.1" name="acp.ext.workspace.set-default-model"/>
    <testcase classname="0.16.1" name="acp.ext.workspace.set-default-mode"/>
    <testcase classname="0.16.1" name="acp.ext.workspace.set-default-thought-level"/>
    <testcase classname="0.16.1" name="acp.ext.workspace.upsert-model-provider"/>
    <testcase classname="0.16.1" name="acp.ext.workspace.remove-model-provider"/>
    <testcase classname="0.16.1" name="acp.ext.session.update-runtime-model-config"/>
    <testcase classname="0.16.1" name="acp.ext.workspace.update-provider-registry"/>
    <testcase classname="0.16.1" name="acp.session.fork"/>
    <testcase classname="0.16.1" name="acp.ext.compact-waits"/>
    <testcase classname="0.16.1" name="acp.ext.goal-waits"/>
    <testcase classname="0.16.1" name="acp.ext.both-names"/>
    <testcase classname="0.16.1" name="acp.ext.advertised"/>
    <testcase classname="0.16.1" name="acp.ext.says-unsupported"/>
    <testcase classname="0.16.1" name="acp.ext.missing-param"/>
    <testcase classname="0.16.1" name="acp.subagent.asks-late"/>
    <testcase classname="0.16.1" name="acp.subagent.cancelled"/>
    <testcase classname="0.16.1" name="acp.subagent.not-listed"/>
    <testcase classname="0.16.1" name="acp.subagent.nested"/>
    <testcase classname="0.16.1" name="acp.subagent.child-session"/>
    <testcase classname="0.16.1" name="acp.task.start-to-end"/>
    <testcase classname="0.16.1" name="acp.task.stop"/>
    <testcase classname="0.16.1" name="acp.undo.previews"/>
    <testcase classname="0.16.1" name="acp.undo.restores"/>
    <testcase classname="0.16.1" name="acp.undo.names-conflict"/>
    <testcase classname="0.16.1" name="acp.undo.keeps-edits"/>
    <testcase classname="0.16.1" name="acp.retry.runs-again"/>
    <testcase classname="0.16.1" name="acp.retry.asks-first"/>
    <testcase classname="0.16.1" name="acp.retry.replaces"/>
    <testcase classname="0.16.1" name="acp.session.delete"/>
    <testcase classname="0.16.1" name="acp.undo.skips-no-turn"/>
    <testcase classname="0.16.1" name="acp.retry.keeps-mode"/>
    <testcase classname="0.16.1" name="acp.retry.keeps-attachments"/>
    <testcase classname="0.16.1" name="acp.retry.ignores-open-file"/>
    <testcase classname="0.16.1" name="acp.fork.keeps-edits"/>
    <testcase classname="0.16.1" name="acp.rewind.keeps-edits"/>
    <testcase classname="0.16.1" name="acp.command.with-attachment"/>
    <testcase classname="0.16.1" name="acp.command.rename-early"/>
    <testcase classname="0.16.1" name="acp.command.no-model-call"/>
    <testcase classname="0.16.1" name="acp.command.status"/>
    <testcase classname="0.16.1" name="acp.command.usage"/>
    <testcase classname="0.16.1" name="acp.command.mcp"/>
    <testcase classname="0.16.1" name="acp.command.rename"/>
    <testcase classname="0.16.1" name="acp.command.help"/>
    <testcase classname="0.16.1" name="acp.command.misused"/>
    <testcase classname="0.16.1" name="acp.command.users-own-wins"/>
    <testcase classname="0.16.1" name="acp.command.skills"><skipped message="unsupported: this build lists no skills"></skipped></testcase>
    <testcase classname="0.16.1" name="acp.command.review"/>
    <testcase classname="0.16.1" name="acp.effects.choices"/>
    <testcase classname="0.16.1" name="acp.effects.prompt"/>
    <testcase classname="0.16.1" name="acp.effects.conversation"/>
    <testcase classname="0.16.1" name="acp.effects.summary"/>
    <testcase classname="0.16.1" name="acp.effects.consent"/>
    <testcase classname="0.16.1" name="acp.effects.disk"/>
    <testcase classname="0.16.1" name="acp.effects.tool-results"/>
    <testcase classname="0.16.1" name="acp.effects.model-calls"/>
    <testcase classname="0.16.1" name="acp.effects.turn-told"/>
    <testcase classname="0.16.1" name="acp.effects.session-told"/>
    <testcase classname="0.16.1" name="acp.client.seen-and-given"/>
    <testcase classname="0.16.1" name="acp.client.yes-counts"/>
    <testcase classname="0.16.1" name="acp.client.question-shown"/>
    <testcase classname="0.16.1" name="acp.client.one-line-titles"/>
    <testcase classname="0.16.1" name="acp.client.undo-shown"/>
    <testcase classname="0.16.1" name="acp.client.subagent-seen"/>
    <testcase classname="0.16.1" name="acp.client.own-turn-seen"/>
    <testcase classname="0.16.1" name="acp.client.no-colour-codes"/>
    <testcase classname="0.16.1" name="acp.client.subagent-kind"/>
    <testcase classname="0.16.1" name="acp.client.refusal-explained"/>
    <testcase classname="0.16.1" name="acp.client.error-apart"/>
    <testcase classname="0.16.1" name="acp.client.quiet-stderr"/>
    <testcase classname="0.16.1" name="acp.client.list-readable"/>
    <testcase classname="0.16.1" name="mcp.finishes"/>
    <testcase classname="0.16.1" name="mcp.rpc.one-reply"/>
    <testcase classname="0.16.1" name="mcp.rpc.only-frames"/>
    <testcase classname="0.16.1" name="mcp.keys.never-leak"/>
    <testcase classname="0.16.1" name="mcp.exit.no-process"/>
    <testcase classname="0.16.1" name="mcp.exit.no-files"/>
    <testcase classname="0.16.1" name="mcp.zcode.requests-answered"/>
    <testcase classname="0.16.1" name="mcp.zcode.stays-up"/>
    <testcase classname="0.16.1" name="mcp.zcode.envelope"/>
    <testcase classname="0.16.1" name="mcp.revision.2024-11-05"/>
    <testcase classname="0.16.1" name="mcp.revision.2025-03-26"/>
    <testcase classname="0.16.1" name="mcp.revision.2025-06-18"/>
    <testcase classname="0.16.1" name="mcp.revision.2025-11-25"/>
    <testcase classname="0.16.1" name="mcp.revision.2026-07-28"/>
    <testcase classname="0.16.1" name="mcp.rpc.schema"/>
    <testcase classname="0.16.1" name="mcp.rpc.unknown"/>
    <testcase classname="0.16.1" name="mcp.rpc.bad-line"/>
    <testcase classname="0.16.1" name="mcp.rpc.long-line"/>
    <testcase classname="0.16.1" name="mcp.tools.review-input"/>
    <testcase classname="0.16.1" name="mcp.tools.annotations"/>
    <testcase classname="0.16.1" name="mcp.tools.instructions"/>
    <testcase classname="0.16.1" name="mcp.tools.bad-input"/>
    <testcase classname="0.16.1" name="mcp.tools.capabilities"/>
    <testcase classname="0.16.1" name="mcp.review.text"/>
    <testcase classname="0.16.1" name="mcp.review.structured"/>
    <testcase classname="0.16.1" name="mcp.review.input"/>
    <testcase classname="0.16.1" name="mcp.review.large-input"/>
    <testcase classname="0.16.1" name="mcp.review.language"/>
    <testcase classname="0.16.1" name="mcp.review.missing-file"/>
    <testcase classname="0.16.1" name="mcp.review.model"/>
    <testcase classname="0.16.1" name="mcp.review.no-title"/>
    <testcase classname="0.16.1" name="mcp.git.working-tree"/>
    <testcase classname="0.16.1" name="mcp.git.staged"/>
    <testcase classname="0.16.1" name="mcp.git.range"/>
    <testcase classname="0.16.1" name="mcp.git.no-options"/>
    <testcase classname="0.16.1" name="mcp.read-only.files"/>
    <testcase classname="0.16.1" name="mcp.read-only.mode"/>
    <testcase classname="0.16.1" name="mcp.read-only.tool-list"/>
    <testcase classname="0.16.1" name="mcp.read-only.no-servers"/>
    <testcase classname="0.16.1" name="mcp.read-only.project-config"/>
    <testcase classname="0.16.1" name="mcp.read-only.project-servers"/>
    <testcase classname="0.16.1" name="mcp.read-only.home-folder"/>
    <testcase classname="0.16.1" name="mcp.read-only.trusted-config"/>
    <testcase classname="0.16.1" name="mcp.progress.sent"/>
    <testcase classname="0.16.1" name="mcp.progress.orderly"/>
    <testcase classname="0.16.1" name="mcp.ping.during-call"/>
    <testcase classname="0.16.1" name="mcp.cancel.no-result"/>
    <testcase classname="0.16.1" name="mcp.cancel.stops-work"/>
    <testcase classname="0.16.1" name="mcp.cancel.frees-slot"/>
    <testcase classname="0.16.1" name="mcp.job.result"/>
    <testcase classname="0.16.1" name="mcp.job.cancel"/>
    <testcase classname="0.16.1" name="mcp.failure.reported"/>
    <testcase classname="0.16.1" name="mcp.failure.code"/>
    <testcase classname="0.16.1" name="mcp.failure.recovers"/>
    <testcase classname="0.16.1" name="mcp.retry.rate-limit"/>
    <testcase classname="0.16.1" name="mcp.retry.nothing-else"/>
    <testcase classname="0.16.1" name="mcp.retry.waits"/>
    <testcase classname="0.16.1" name="mcp.lock.exclusive"/>
    <testcase classname="0.16.1" name="mcp.lock.killed-owner"/>
    <testcase classname="0.16.1" name="mcp.task.state"/>
    <testcase classname="0.16.1" name="mcp.task.annotations"/>
    <testcase classname="0.16.1" name="mcp.task.off"/>
    <testcase classname="0.16.1" name="mcp.task.continues"/>
    <testcase classname="0.16.1" name="mcp.task.steers"/>
    <testcase classname="0.16.1" name="mcp.task.from-review"/>
    <testcase classname="0.16.1" name="mcp.task.side-by-side"/>
    <testcase classname="0.16.1" name="mcp.task.cancel"/>
    <testcase classname="0.16.1" name="mcp.task.discard"/>
    <testcase classname="0.16.1" name="mcp.task.survives-kill"/>
    <testcase classname="0.16.1" name="mcp.task.no-second-try"/>
    <testcase classname="0.16.1" name="mcp.task.project-config"/>
    <testcase classname="0.16.1" name="mcp.task.no-repository"/>
    <testcase classname="0.16.1" name="mcp.task.bad-input"/>
    <testcase classname="0.16.1" name="mcp.task.damaged-file"/>
    <testcase classname="0.16.1" name="mcp.task.tree-untouched"/>
    <testcase classname="0.16.1" name="mcp.task.starts-from-tree"/>
    <testcase classname="0.16.1" name="mcp.task.changes"/>
    <testcase classname="0.16.1" name="mcp.task.long-patch"/>
    <testcase classname="0.16.1" name="mcp.task.apply"/>
    <testcase classname="0.16.1" name="mcp.task.conflict"/>
    <testcase classname="0.16.1" name="mcp.task.in-place"/>
    <testcase classname="0.16.1" name="mcp.task.commands-ask"/>
    <testcase classname="0.16.1" name="mcp.task.waiting"/>
    <testcase classname="0.16.1" name="mcp.task.elicitation"/>
    <testcase classname="0.16.1" name="mcp.task.outside-write"/>
    <testcase classname="0.16.1" name="mcp.task.question"/>
    <testcase classname="0.16.1" name="mcp.task.refused"/>
    <testcase classname="0.16.1" name="mcp.task.yolo"/>
    <testcase classname="0.16.1" name="mcp.task.read"/>
    <testcase classname="0.16.1" name="mcp.task.hook-input"/>
    <testcase classname="0.16.1" name="mcp.task.folder"/>
    <testcase classname="0.16.1" name="mcp.task.check"/>
    <testcase classname="0.16.1" name="mcp.task.check-rounds"/>
    <testcase classname="0.16.1" name="mcp.task.one-approval"/>
    <testcase classname="0.16.1" name="mcp.task.allow-list"/>
    <testcase classname="0.16.1" name="mcp.task.dismissed-form"/>
    <testcase classname="0.16.1" name="mcp.task.conflict-resolved"/>
    <testcase classname="0.16.1" name="mcp.task.no-marker"/>
    <testcase classname="0.16.1" name="mcp.task.running-state"/>
    <testcase classname="0.16.1" name="mcp.task.only-allowed"/>
    <testcase classname="0.16.1" name="zcode.finishes"/>
    <testcase classname="0.16.1" name="zcode.stays-up"/>
    <testcase classname="0.16.1" name="zcode.envelope.frames"/>
    <testcase classname="0.16.1" name="zcode.envelope.one-reply"/>
    <testcase classname="0.16.1" name="zcode.envelope.parse-error"/>
    <testcase classname="0.16.1" name="zcode.envelope.no-jsonrpc"/>
    <testcase classname="0.16.1" name="zcode.envelope.unknown-method"/>
    <testcase classname="0.16.1" name="zcode.envelope.strict-params"/>
    <testcase classname="0.16.1" name="zcode.session.create"/>
    <testcase classname="0.16.1" name="zcode.session.unknown"/>
    <testcase classname="0.16.1" name="zcode.session.list"/>
    <testcase classname="0.16.1" name="zcode.turn.history"/>
    <testcase classname="0.16.1" name="zcode.turn.lock"/>
    <testcase classname="0.16.1" name="zcode.events.pushed"/>
    <testcase classname="0.16.1" name="zcode.events.deltas"/>
    <testcase classname="0.16.1" name="zcode.events.turn"/>
    <testcase classname="0.16.1" name="zcode.events.usage"/>
    <testcase classname="0.16.1" name="zcode.events.tool"/>
    <testcase classname="0.16.1" name="zcode.events.failure"/>
    <testcase classname="0.16.1" name="zcode.permission.allow"/>
    <testcase classname="0.16.1" name="zcode.permission.deny"/>
    <testcase classname="0.16.1" name="zcode.question"/>
    <testcase classname="0.16.1" name="zcode.stop.method"/>
    <testcase classname="0.16.1" name="zcode.stop.command"/>
    <testcase classname="0.16.1" name="zcode.steer"><skipped message="unsupported: it only queues the words, unless the follow-up mode is `guide`"></skipped></testcase>
    <testcase classname="0.16.1" name="zcode.permission.edit"/>
    <testcase classname="0.16.1" name="zcode.permission.write"/>
    <testcase classname="0.16.1" name="zcode.permission.bash"/>
    <testcase classname="0.16.1" name="zcode.permission.fetch"/>
    <testcase classname="0.16.1" name="zcode.permission.mcp"/>
    <testcase classname="0.16.1" name="zcode.permission.always"/>
    <testcase classname="0.16.1" name="zcode.permission.plan"/>
    <testcase classname="0.16.1" name="zcode.permission.plan-approval"/>
    <testcase classname="0.16.1" name="zcode.permission.allowlist"/>
    <testcase classname="0.16.1" name="zcode.method.attachments"/>
    <testcase classname="0.16.1" name="zcode.method.read-limit"/>
    <testcase classname="0.16.1" name="zcode.method.set-mode"/>
    <testcase classname="0.16.1" name="zcode.method.set-model"/>
    <testcase classname="0.16.1" name="zcode.method.set-thought-level"/>
    <testcase classname="0.16.1" name="zcode.method.fork"/>
    <testcase classname="0.16.1" name="zcode.method.generate-text"/>
    <testcase classname="0.16.1" name="zcode.method.goal"/>
    <testcase classname="0.16.1" name="zcode.method.compact"/>
    <testcase classname="0.16.1" name="zcode.method.cancel-background-task"/>
    <testcase classname="0.16.1" name="zcode.method.usage"/>
    <testcase classname="0.16.1" name="zcode.method.capabilities"><skipped message="unsupported: it has no `runtime/capabilities`"></skipped></testcase>
    <testcase classname="0.16.1" name="zcode.method.mcp-list"/>
    <testcase classname="0.16.1" name="zcode.method.skills"><skipped message="unsupported: it has no `skills/referenceCatalog`"></skipped></testcase>
    <testcase classname="0.16.1" name="zcode.method.list"/>
    <testcase classname="0.16.1" name="zcode.method.close"/>
    <testcase classname="0.16.1" name="zcode.method.resume"/>
    <testcase classname="0.16.1" name="zcode.turn.recovers"/>
    <testcase classname="0.16.1" name="zcode.subagent.cancel"/>
    <testcase classname="0.16.1" name="zcode.permission.denylist.create"/>
    <testcase classname="0.16.1" name="zcode.permission.denylist.resume"/>
    <testcase classname="0.16.1" name="zcode.permission.allowlist.resume"/>
    <testcase classname="0.16.1" name="zcode.method.create-id"><skipped message="unsupported: it takes no `sessionId`"></skipped></testcase>
    <testcase classname="0.16.1" name="zcode.method.create-untitled"/>
    <testcase classname="0.16.1" name="zcode.method.create-directories"><skipped message="unsupported: it takes no `additionalDirectories`"></skipped></testcase>
    <testcase classname="0.16.1" name="zcode.method.goal-objective"/>
    <testcase classname="0.16.1" name="zcode.needs.params"><skipped message="unsupported: it lacks the param `additionalDirectories` of `session/create`, the param `workspace` of `skills/referenceCatalog` and the param `selection` of `workspace/generateText`"></skipped></testcase>
    <testcase classname="0.16.1" name="zcode.needs.fields.turns"><skipped message="unsupported: it lacks the field `messages.info.error.data.attribution.providerErrorCode` of `snapshot`, the field `messages.info.error.data.attribution.reason` of `snapshot` and 10 more"></skipped></testcase>
    <testcase classname="0.16.1" name="zcode.needs.fields.sessions"><skipped message="unsupported: it lacks the field `independentPlanState` of `runtime/capabilities`, the field `planEnabled` of `session.updated` and 3 more"></skipped></testcase>
    <testcase classname="0.16.1" name="zcode.needs.fields.long-turns"><skipped message="unsupported: it lacks the field `result.perf.detail.command.exitCode` of `tool.updated`, the field `result.perf.detail.command.timedOut` of `tool.updated` and the field `originMeta.workId` of `turn.started`"></skipped></testcase>
    <testcase classname="0.16.1" name="zcode.needs.fields.v4"/>
    <testcase classname="0.16.1" name="zcode.v4.accepted"/>
    <testcase classname="0.16.1" name="zcode.v4.frames"/>
    <testcase classname="0.16.1" name="zcode.v4.rows-range"/>
    <testcase classname="0.16.1" name="zcode.v4.duplicate"/>
    <testcase classname="0.16.1" name="zcode.v4.stale"/>
    <testcase classname="0.16.1" name="zcode.v4.permission"/>
    <testcase classname="0.16.1" name="zcode.v4.steer"/>
    <testcase classname="0.16.1" name="zcode.v4.rewind.files"/>
    <testcase classname="0.16.1" name="zcode.v4.rewind.keeps-edits"/>
    <testcase classname="0.16.1" name="zcode.v4.edit-and-retry"/>
    <testcase classname="0.16.1" name="zcode.v4.edit-settings"/>
    <testcase classname="0.16.1" name="zcode.v4.fork"/>
    <testcase classname="0.16.1" name="zcode.v4.rename"/>
    <testcase classname="0.16.1" name="zcode.v4.delete"/>
    <testcase classname="0.16.1" name="zcode.headless.json"/>
    <testcase classname="0.16.1" name="zcode.headless.stream"><skipped message="unsupported: it has no `--output-format`"></skipped></testcase>
    <testcase classname="0.16.1" name="zcode.headless.denies"><skipped message="unsupported: it has no `--output-format`"></skipped></testcase>
    <testcase classname="0.16.1" name="zcode.headless.failure"/>
    <testcase classname="0.16.1" name="zcode.headless.resume"/>
  </testsuite>
  <testsuite name="0.16.5" tests="419" failures="0" errors="0" skipped="16">
    <testcase classname="0.16.5" name="acp.startup.warnings-shown"/>
    <testcase classname="0.16.5" name="acp.initialize.version"/>
    <testcase classname="0.16.5" name="acp.initialize.auth-method"/>
    <testcase classname="0.16.5" name="acp.setup.no-zcode"/>
    <testcase classname="0.16.5" name="acp.setup.no-provider"/>
    <testcase classname="0.16.5" name="acp.provider.environment"/>
    <testcase classname="0.16.5" name="acp.provider.saved"/>
    <testcase classname="0.16.5" name="acp.provider.stale-url"/>
    <testcase classname="0.16.5" name="acp.provider.files"/>
    <testcase classname="0.16.5" name="acp.text.exact"/>
    <testcase classname="0.16.5" name="acp.text.thoughts"/>
    <testcase classname="0.16.5" name="acp.text.streams"/>
    <testcase classname="0.16.5" name="acp.turn.ends"/>
    <testcase classname="0.16.5" name="acp.turn.back-to-back"/>
    <testcase classname="0.16.5" name="acp.turn.nothing-after"/>
    <testcase classname="0.16.5" name="acp.turn.unasked"/>
    <testcase classname="0.16.5" name="acp.sessions.never-cross"/>
    <testcase classname="0.16.5" name="acp.sessions.side-by-side"/>
    <testcase classname="0.16.5" name="acp.turn.outlasts-compaction"/>
    <testcase classname="0.16.5" name="acp.turn.outlasts-overflow"/>
    <testcase classname="0.16.5" name="acp.turn.outlasts-output-limit"/>
    <testcase classname="0.16.5" name="acp.turn.outlasts-broken-stream"/>
    <testcase classname="0.16.5" name="acp.turn.outlasts-stop-hook"/>
    <testcase classname="0.16.5" name="acp.text.streams-after-pause"/>
    <testcase classname="0.16.5" name="acp.text.discarded"/>
    <testcase classname="0.16.5" name="acp.tools.exit-code"/>
    <testcase classname="0.16.5" name="acp.tools.lifecycle"/>
    <testcase classname="0.16.5" name="acp.tools.announced-once"/>
    <testcase classname="0.16.5" name="acp.tools.true-state"/>
    <testcase classname="0.16.5" name="acp.tools.kind"/>
    <testcase classname="0.16.5" name="acp.tools.described"/>
    <testcase classname="0.16.5" name="acp.tools.absolute-paths"/>
    <testcase classname="0.16.5" name="acp.tools.diffs"/>
    <testcase classname="0.16.5" name="acp.tools.diffs-unasked"/>
    <testcase classname="0.16.5" name="acp.tools.output"/>
    <testcase classname="0.16.5" name="acp.tools.live-output"/>
    <testcase classname="0.16.5" name="acp.tools.terminal"/>
    <testcase classname="0.16.5" name="acp.permission.explicit-allow"/>
    <testcase classname="0.16.5" name="acp.permission.announced"/>
    <testcase classname="0.16.5" name="acp.permission.pending"/>
    <testcase classname="0.16.5" name="acp.permission.by-default"/>
    <testcase classname="0.16.5" name="acp.permission.allow"/>
    <testcase classname="0.16.5" name="acp.permission.reject"/>
    <testcase classname="0.16.5" name="acp.permission.unknown-option"/>
    <testcase classname="0.16.5" name="acp.permission.cancelled"/>
    <testcase classname="0.16.5" name="acp.question.as-permission"/>
    <testcase classname="0.16.5" name="acp.question.as-elicitation"/>
    <testcase classname="0.16.5" name="acp.plan-approval.as-permission"/>
    <testcase classname="0.16.5" name="acp.plan-approval.as-elicitation"/>
    <testcase classname="0.16.5" name="acp.approval.hook-input"/>
    <testcase classname="0.16.5" name="acp.approval.unaltered"/>
    <testcase classname="0.16.5" name="acp.approval.folder"/>
    <testcase classname="0.16.5" name="acp.plan.entries"/>
    <testcase classname="0.16.5" name="acp.usage.context-fill"/>
    <testcase classname="0.16.5" name="acp.usage.turn-total"/>
    <testcase classname="0.16.5" name="acp.usage.after-compaction"/>
    <testcase classname="0.16.5" name="acp.compaction.told"/>
    <testcase classname="0.16.5" name="acp.auth.status"/>
    <testcase classname="0.16.5" name="acp.auth.logout"/>
    <testcase classname="0.16.5" name="acp.title.set"/>
    <testcase classname="0.16.5" name="acp.title.refused"/>
    <testcase classname="0.16.5" name="acp.cancel.stop-reason"/>
    <testcase classname="0.16.5" name="acp.cancel.stops-work"/>
    <testcase classname="0.16.5" name="acp.cancel.ignored-stop"/>
    <testcase classname="0.16.5" name="acp.cancel.next-prompt"/>
    <testcase classname="0.16.5" name="acp.cancel.by-close"/>
    <testcase classname="0.16.5" name="acp.prompt.links"/>
    <testcase classname="0.16.5" name="acp.prompt.embedded"/>
    <testcase classname="0.16.5" name="acp.prompt.image"/>
    <testcase classname="0.16.5" name="acp.prompt.nothing-dropped"/>
    <testcase classname="0.16.5" name="acp.prompt.not-a-command"/>
    <testcase classname="0.16.5" name="acp.prompt.empty"/>
    <testcase classname="0.16.5" name="acp.prompt.mcp-servers"/>
    <testcase classname="0.16.5" name="acp.session.servers-added"/>
    <testcase classname="0.16.5" name="acp.session.additional-directories"><skipped message="unsupported: this build takes one folder"></skipped></testcase>
    <testcase classname="0.16.5" name="acp.session.history-as-seen"/>
    <testcase classname="0.16.5" name="acp.session.reply-first"/>
    <testcase classname="0.16.5" name="acp.session.title"/>
    <testcase classname="0.16.5" name="acp.session.commands"/>
    <testcase classname="0.16.5" name="acp.session.list"/>
    <testcase classname="0.16.5" name="acp.session.load"/>
    <testcase classname="0.16.5" name="acp.session.resume"/>
    <testcase classname="0.16.5" name="acp.session.resume-keeps-model"/>
    <testcase classname="0.16.5" name="acp.mode.guarded"/>
    <testcase classname="0.16.5" name="acp.thought-level.refused"/>
    <testcase classname="0.16.5" name="acp.mode.set"/>
    <testcase classname="0.16.5" name="acp.mode.unknown"/>
    <testcase classname="0.16.5" name="acp.mode.not-inherited"/>
    <testcase classname="0.16.5" name="acp.mode.from-environment"/>
    <testcase classname="0.16.5" name="acp.mode.follows-plan"/>
    <testcase classname="0.16.5" name="acp.option.mode"/>
    <testcase classname="0.16.5" name="acp.option.model"/>
    <testcase classname="0.16.5" name="acp.option.thought-level"/>
    <testcase classname="0.16.5" name="acp.option.set-model"/>
    <testcase classname="0.16.5" name="acp.session.never-lost"/>
    <testcase classname="0.16.5" name="acp.session.load-unprompted"/>
    <testcase classname="0.16.5" name="acp.session.model-retired"/>
    <testcase classname="0.16.5" name="acp.mode.plan-over-yolo"/>
    <testcase classname="0.16.5" name="acp.mode.plan-kept"/>
    <testcase classname="0.16.5" name="acp.mode.true-after-load"/>
    <testcase classname="0.16.5" name="acp.failure.never-success"/>
    <testcase classname="0.16.5" name="acp.failure.reason"/>
    <testcase classname="0.16.5" name="acp.failure.deepest-cause"/>
    <testcase classname="0.16.5" name="acp.failure.transient"/>
    <testcase classname="0.16.5" name="acp.failure.wait-unit"/>
    <testcase classname="0.16.5" name="acp.failure.bad-key"/>
    <testcase classname="0.16.5" name="acp.failure.data"/>
    <testcase classname="0.16.5" name="acp.failure.retry-after"/>
    <testcase classname="0.16.5" name="acp.failure.not-retried"/>
    <testcase classname="0.16.5" name="acp.failure.session-survives"/>
    <testcase classname="0.16.5" name="acp.failure.retries-shown"/>
    <testcase classname="0.16.5" name="acp.failure.of-goal"/>
    <testcase classname="0.16.5" name="acp.failure.unprompted"/>
    <testcase classname="0.16.5" name="acp.notice.where-offered"/>
    <testcase classname="0.16.5" name="acp.fault.unknown-event"/>
    <testcase classname="0.16.5" name="acp.fault.lose-next-event"/>
    <testcase classname="0.16.5" name="acp.fault.repeat-next-event"/>
    <testcase classname="0.16.5" name="acp.fault.delay-next-event"/>
    <testcase classname="0.16.5" name="acp.fault.lose-turn-end"/>
    <testcase classname="0.16.5" name="acp.fault.junk-line"/>
    <testcase classname="0.16.5" name="acp.fault.huge-frame"/>
    <testcase classname="0.16.5" name="acp.fault.non-object-line"/>
    <testcase classname="0.16.5" name="acp.fault.invalid-utf8"/>
    <testcase classname="0.16.5" name="acp.fault.unknown-request"/>
    <testcase classname="0.16.5" name="acp.fault.unknown-request-refused"/>
    <testcase classname="0.16.5" name="acp.fault.unloaded-session"/>
    <testcase classname="0.16.5" name="acp.crash.reported"/>
    <testcase classname="0.16.5" name="acp.crash.recovers"/>
    <testcase classname="0.16.5" name="acp.stall.bounded"/>
    <testcase classname="0.16.5" name="acp.stall.not-while-moving"/>
    <testcase classname="0.16.5" name="acp.finishes"/>
    <testcase classname="0.16.5" name="acp.rpc.one-reply"/>
    <testcase classname="0.16.5" name="acp.rpc.only-frames"/>
    <testcase classname="0.16.5" name="acp.keys.never-leak"/>
    <testcase classname="0.16.5" name="acp.exit.no-process"/>
    <testcase classname="0.16.5" name="acp.exit.no-files"/>
    <testcase classname="0.16.5" name="acp.zcode.requests-answered"/>
    <testcase classname="0.16.5" name="acp.zcode.stays-up"/>
    <testcase classname="0.16.5" name="acp.zcode.envelope"/>
    <testcase classname="0.16.5" name="acp.schema.valid"/>
    <testcase classname="0.16.5" name="acp.schema.extras-in-meta"/>
    <testcase classname="0.16.5" name="acp.updates.advertised-only"/>
    <testcase classname="0.16.5" name="acp.replay.faithful"/>
    <testcase classname="0.16.5" name="acp.errors.well-formed"/>
    <testcase classname="0.16.5" name="acp.errors.unknown-method"/>
    <testcase classname="0.16.5" name="acp.errors.bad-json"/>
    <testcase classname="0.16.5" name="acp.errors.unknown-session"/>
    <testcase classname="0.16.5" name="acp.steering.injected"/>
    <testcase classname="0.16.5" name="acp.steering.unread"/>
    <testcase classname="0.16.5" name="acp.steering.idle"/>
    <testcase classname="0.16.5" name="acp.ext.session.steer"/>
    <testcase classname="0.16.5" name="acp.ext.session.set-mode"/>
    <testcase classname="0.16.5" name="acp.ext.session.set-model"/>
    <testcase classname="0.16.5" name="acp.ext.session.set-thought-level"/>
    <testcase classname="0.16.5" name="acp.ext.session.fork"/>
    <testcase classname="0.16.5" name="acp.ext.session.goal"/>
    <testcase classname="0.16.5" name="acp.ext.session.cancel-background-task"/>
    <testcase classname="0.16.5" name="acp.ext.session.rewind"/>
    <testcase classname="0.16.5" name="acp.ext.session.rewind-cascade"/>
    <testcase classname="0.16.5" name="acp.ext.session.compact"/>
    <testcase classname="0.16.5" name="acp.ext.prompt.enhance"><skipped message="unsupported: this build has no prompt/enhance"></skipped></testcase>
    <testcase classname="0.16.5" name="acp.ext.prompt.enhance.start"><skipped message="unsupported: this build has no prompt/enhance/start"></skipped></testcase>
    <testcase classname="0.16.5" name="acp.ext.prompt.enhance.cancel"><skipped message="unsupported: this build has no prompt/enhance/cancel"></skipped></testcase>
    <testcase classname="0.16.5" name="acp.ext.workspace.read-state"/>
    <testcase classname="0.16.5" name="acp.ext.workspace.generate-text"/>
    <testcase classname="0.16.5" name="acp.ext.workspace.set-default-model"/>
    <testcase classname="0.16.5" name="acp.ext.workspace.set-default-mode"/>
    <testcase classname="0.16.5" name="acp.ext.workspace.set-default-thought-level"/>
    <testcase classname="0.16.5" name="acp.ext.workspace.upsert-model-provider"/>
    <testcase classname="0.16.5" name="acp.ext.workspace.remove-model-provider"/>
    <testcase classname="0.16.5" name="acp.ext.session.update-runtime-model-config"/>
    <testcase classname="0.16.5" name="acp.ext.workspace.update-provider-registry"/>
    <testcase classname="0.16.5" name="acp.session.fork"/>
    <testcase classname="0.16.5" name="acp.ext.compact-waits"/>
    <testcase classname="0.16.5" name="acp.ext.goal-waits"/>
    <testcase classname="0.16.5" name="acp.ext.both-names"/>
    <testcase classname="0.16.5" name="acp.ext.advertised"/>
    <testcase classname="0.16.5" name="acp.ext.says-unsupported"/>
    <testcase classname="0.16.5" name="acp.ext.missing-param"/>
    <testcase classname="0.16.5" name="acp.subagent.asks-late"/>
    <testcase classname="0.16.5" name="acp.subagent.cancelled"/>
    <testcase classname="0.16.5" name="acp.subagent.not-listed"/>
    <testcase classname="0.16.5" name="acp.subagent.nested"/>
    <testcase classname="0.16.5" name="acp.subagent.child-session"/>
    <testcase classname="0.16.5" name="acp.task.start-to-end"/>
    <testcase classname="0.16.5" name="acp.task.stop"/>
    <testcase classname="0.16.5" name="acp.undo.previews"/>
    <testcase classname="0.16.5" name="acp.undo.restores"/>
    <testcase classname="0.16.5" name="acp.undo.names-conflict"/>
    <testcase classname="0.16.5" name="acp.undo.keeps-edits"/>
    <testcase classname="0.16.5" name="acp.retry.runs-again"/>
    <testcase classname="0.16.5" name="acp.retry.asks-first"/>
    <testcase classname="0.16.5" name="acp.retry.replaces"/>
    <testcase classname="0.16.5" name="acp.session.delete"/>
    <testcase classname="0.16.5" name="acp.undo.skips-no-turn"/>
    <testcase classname="0.16.5" name="acp.retry.keeps-mode"/>
    <testcase classname="0.16.5" name="acp.retry.keeps-attachments"/>
    <testcase classname="0.16.5" name="acp.retry.ignores-open-file"/>
    <testcase classname="0.16.5" name="acp.fork.keeps-edits"/>
    <testcase classname="0.16.5" name="acp.rewind.keeps-edits"/>
    <testcase classname="0.16.5" name="acp.command.with-attachment"/>
    <testcase classname="0.16.5" name="acp.command.rename-early"/>
    <testcase classname="0.16.5" name="acp.command.no-model-call"/>
    <testcase classname="0.16.5" name="acp.command.status"/>
    <testcase classname="0.16.5" name="acp.command.usage"/>
    <testcase classname="0.16.5" name="acp.command.mcp"/>
    <testcase classname="0.16.5" name="acp.command.rename"/>
    <testcase classname="0.16.5" name="acp.command.help"/>
    <testcase classname="0.16.5" name="acp.command.misused"/>
    <testcase classname="0.16.5" name="acp.command.users-own-wins"/>
    <testcase classname="0.16.5" name="acp.command.skills"><skipped message="unsupported: this build lists no skills"></skipped></testcase>
    <testcase classname="0.16.5" name="acp.command.review"/>
    <testcase classname="0.16.5" name="acp.effects.choices"/>
    <testcase classname="0.16.5" name="acp.effects.prompt"/>
    <testcase classname="0.16.5" name="acp.effects.conversation"/>
    <testcase classname="0.16.5" name="acp.effects.summary"/>
    <testcase classname="0.16.5" name="acp.effects.consent"/>
    <testcase classname="0.16.5" name="acp.effects.disk"/>
    <testcase classname="0.16.5" name="acp.effects.tool-results"/>
    <testcase classname="0.16.5" name="acp.effects.model-calls"/>
    <testcase classname="0.16.5" name="acp.effects.turn-told"/>
    <testcase classname="0.16.5" name="acp.effects.session-told"/>
    <testcase classname="0.16.5" name="acp.client.seen-and-given"/>
    <testcase classname="0.16.5" name="acp.client.yes-counts"/>
    <testcase classname="0.16.5" name="acp.client.question-shown"/>
    <testcase classname="0.16.5" name="acp.client.one-line-titles"/>
    <testcase classname="0.16.5" name="acp.client.undo-shown"/>
    <testcase classname="0.16.5" name="acp.client.subagent-seen"/>
    <testcase classname="0.16.5" name="acp.client.own-turn-seen"/>
    <testcase classname="0.16.5" name="acp.client.no-colour-codes"/>
    <testcase classname="0.16.5" name="acp.client.subagent-kind"/>
    <testcase classname="0.16.5" name="acp.client.refusal-explained"/>
    <testcase classname="0.16.5" name="acp.client.error-apart"/>
    <testcase classname="0.16.5" name="acp.client.quiet-stderr"/>
    <testcase classname="0.16.5" name="acp.client.list-readable"/>
    <testcase classname="0.16.5" name="mcp.finishes"/>
    <testcase classname="0.16.5" name="mcp.rpc.one-reply"/>
    <testcase classname="0.16.5" name="mcp.rpc.only-frames"/>
    <testcase classname="0.16.5" name="mcp.keys.never-leak"/>
    <testcase classname="0.16.5" name="mcp.exit.no-process"/>
    <testcase classname="0.16.5" name="mcp.exit.no-files"/>
    <testcase classname="0.16.5" name="mcp.zcode.requests-answered"/>
    <testcase classname="0.16.5" name="mcp.zcode.stays-up"/>
    <testcase classname="0.16.5" name="mcp.zcode.envelope"/>
    <testcase classname="0.16.5" name="mcp.revision.2024-11-05"/>
    <testcase classname="0.16.5" name="mcp.revision.2025-03-26"/>
    <testcase classname="0.16.5" name="mcp.revision.2025-06-18"/>
    <testcase classname="0.16.5" name="mcp.revision.2025-11-25"/>
    <testcase classname="0.16.5" name="mcp.revision.2026-07-28"/>
    <testcase classname="0.16.5" name="mcp.rpc.schema"/>
    <testcase classname="0.16.5" name="mcp.rpc.unknown"/>
    <testcase classname="0.16.5" name="mcp.rpc.bad-line"/>
    <testcase classname="0.16.5" name="mcp.rpc.long-line"/>
    <testcase classname="0.16.5" name="mcp.tools.review-input"/>
    <testcase classname="0.16.5" name="mcp.tools.annotations"/>
    <testcase classname="0.16.5" name="mcp.tools.instructions"/>
    <testcase classname="0.16.5" name="mcp.tools.bad-input"/>
    <testcase classname="0.16.5" name="mcp.tools.capabilities"/>
    <testcase classname="0.16.5" name="mcp.review.text"/>
    <testcase classname="0.16.5" name="mcp.review.structured"/>
    <testcase classname="0.16.5" name="mcp.review.input"/>
    <testcase classname="0.16.5" name="mcp.review.large-input"/>
    <testcase classname="0.16.5" name="mcp.review.language"/>
    <testcase classname="0.16.5" name="mcp.review.missing-file"/>
    <testcase classname="0.16.5" name="mcp.review.model"/>
    <testcase classname="0.16.5" name="mcp.review.no-title"/>
    <testcase classname="0.16.5" name="mcp.git.working-tree"/>
    <testcase classname="0.16.5" name="mcp.git.staged"/>
    <testcase classname="0.16.5" name="mcp.git.range"/>
    <testcase classname="0.16.5" name="mcp.git.no-options"/>
    <testcase classname="0.16.5" name="mcp.read-only.files"/>
    <testcase classname="0.16.5" name="mcp.read-only.mode"/>
    <testcase classname="0.16.5" name="mcp.read-only.tool-list"/>
    <testcase classname="0.16.5" name="mcp.read-only.no-servers"/>
    <testcase classname="0.16.5" name="mcp.read-only.project-config"/>
    <testcase classname="0.16.5" name="mcp.read-only.project-servers"/>
    <testcase classname="0.16.5" name="mcp.read-only.home-folder"/>
    <testcase classname="0.16.5" name="mcp.read-only.trusted-config"/>
    <testcase classname="0.16.5" name="mcp.progress.sent"/>
    <testcase classname="0.16.5" name="mcp.progress.orderly"/>
    <testcase classname="0.16.5" name="mcp.ping.during-call"/>
    <testcase classname="0.16.5" name="mcp.cancel.no-result"/>
    <testcase classname="0.16.5" name="mcp.cancel.stops-work"/>
    <testcase classname="0.16.5" name="mcp.cancel.frees-slot"/>
    <testcase classname="0.16.5" name="mcp.job.result"/>
    <testcase classname="0.16.5" name="mcp.job.cancel"/>
    <testcase classname="0.16.5" name="mcp.failure.reported"/>
    <testcase classname="0.16.5" name="mcp.failure.code"/>
    <testcase classname="0.16.5" name="mcp.failure.recovers"/>
    <testcase classname="0.16.5" name="mcp.retry.rate-limit"/>
    <testcase classname="0.16.5" name="mcp.retry.nothing-else"/>
    <testcase classname="0.16.5" name="mcp.retry.waits"/>
    <testcase classname="0.16.5" name="mcp.lock.exclusive"/>
    <testcase classname="0.16.5" name="mcp.lock.killed-owner"/>
    <testcase classname="0.16.5" name="mcp.task.state"/>
    <testcase classname="0.16.5" name="mcp.task.annotations"/>
    <testcase classname="0.16.5" name="mcp.task.off"/>
    <testcase classname="0.16.5" name="mcp.task.continues"/>
    <testcase classname="0.16.5" name="mcp.task.steers"/>
    <testcase classname="0.16.5" name="mcp.task.from-review"/>
    <testcase classname="0.16.5" name="mcp.task.side-by-side"/>
    <testcase classname="0.16.5" name="mcp.task.cancel"/>
    <testcase classname="0.16.5" name="mcp.task.discard"/>
    <testcase classname="0.16.5" name="mcp.task.survives-kill"/>
    <testcase classname="0.16.5" name="mcp.task.no-second-try"/>
    <testcase classname="0.16.5" name="mcp.task.project-config"/>
    <testcase classname="0.16.5" name="mcp.task.no-repository"/>
    <testcase classname="0.16.5" name="mcp.task.bad-input"/>
    <testcase classname="0.16.5" name="mcp.task.damaged-file"/>
    <testcase classname="0.16.5" name="mcp.task.tree-untouched"/>
    <testcase classname="0.16.5" name="mcp.task.starts-from-tree"/>
    <testcase classname="0.16.5" name="mcp.task.changes"/>
    <testcase classname="0.16.5" name="mcp.task.long-patch"/>
    <testcase classname="0.16.5" name="mcp.task.apply"/>
    <testcase classname="0.16.5" name="mcp.task.conflict"/>
    <testcase classname="0.16.5" name="mcp.task.in-place"/>
    <testcase classname="0.16.5" name="mcp.task.commands-ask"/>
    <testcase classname="0.16.5" name="mcp.task.waiting"/>
    <testcase classname="0.16.5" name="mcp.task.elicitation"/>
    <testcase classname="0.16.5" name="mcp.task.outside-write"/>
    <testcase classname="0.16.5" name="mcp.task.question"/>
    <testcase classname="0.16.5" name="mcp.task.refused"/>
    <testcase classname="0.16.5" name="mcp.task.yolo"/>
    <testcase classname="0.16.5" name="mcp.task.read"/>
    <testcase classname="0.16.5" name="mcp.task.hook-input"/>
    <testcase classname="0.16.5" name="mcp.task.folder"/>
    <testcase classname="0.16.5" name="mcp.task.check"/>
    <testcase classname="0.16.5" name="mcp.task.check-rounds"/>
    <testcase classname="0.16.5" name="mcp.task.one-approval"/>
    <testcase classname="0.16.5" name="mcp.task.allow-list"/>
    <testcase classname="0.16.5" name="mcp.task.dismissed-form"/>
    <testcase classname="0.16.5" name="mcp.task.conflict-resolved"/>
    <testcase classname="0.16.5" name="mcp.task.no-marker"/>
    <testcase classname="0.16.5" name="mcp.task.running-state"/>
    <testcase classname="0.16.5" name="mcp.task.only-allowed"/>
    <testcase classname="0.16.5" name="zcode.finishes"/>
    <testcase classname="0.16.5" name="zcode.stays-up"/>
    <testcase classname="0.16.5" name="zcode.envelope.frames"/>
    <testcase classname="0.16.5" name="zcode.envelope.one-reply"/>
    <testcase classname="0.16.5" name="zcode.envelope.parse-error"/>
    <testcase classname="0.16.5" name="zcode.envelope.no-jsonrpc"/>
    <testcase classname="0.16.5" name="zcode.envelope.unknown-method"/>
    <testcase classname="0.16.5" name="zcode.envelope.strict-params"/>
    <testcase classname="0.16.5" name="zcode.session.create"/>
    <testcase classname="0.16.5" name="zcode.session.unknown"/>
    <testcase classname="0.16.5" name="zcode.session.list"/>
    <testcase classname="0.16.5" name="zcode.turn.history"/>
    <testcase classname="0.16.5" name="zcode.turn.lock"><skipped message="unsupported: a prompt sent during a turn steers it, and is not refused"></skipped></testcase>
    <testcase classname="0.16.5" name="zcode.events.pushed"/>
    <testcase classname="0.16.5" name="zcode.events.deltas"/>
    <testcase classname="0.16.5" name="zcode.events.turn"/>
    <testcase classname="0.16.5" name="zcode.events.usage"/>
    <testcase classname="0.16.5" name="zcode.events.tool"/>
    <testcase classname="0.16.5" name="zcode.events.failure"/>
    <testcase classname="0.16.5" name="zcode.permission.allow"/>
    <testcase classname="0.16.5" name="zcode.permission.deny"/>
    <testcase classname="0.16.5" name="zcode.question"/>
    <testcase classname="0.16.5" name="zcode.stop.method"><skipped message="unsupported: `session/stop` has no effect"></skipped></testcase>
    <testcase classname="0.16.5" name="zcode.stop.command"/>
    <testcase classname="0.16.5" name="zcode.steer"/>
    <testcase classname="0.16.5" name="zcode.permission.edit"/>
    <testcase classname="0.16.5" name="zcode.permission.write"/>
    <testcase classname="0.16.5" name="zcode.permission.bash"/>
    <testcase classname="0.16.5" name="zcode.permission.fetch"/>
    <testcase classname="0.16.5" name="zcode.permission.mcp"/>
    <testcase classname="0.16.5" name="zcode.permission.always"/>
    <testcase classname="0.16.5" name="zcode.permission.plan"/>
    <testcase classname="0.16.5" name="zcode.permission.plan-approval"/>
    <testcase classname="0.16.5" name="zcode.permission.allowlist"/>
    <testcase classname="0.16.5" name="zcode.method.attachments"/>
    <testcase classname="0.16.5" name="zcode.method.read-limit"/>
    <testcase classname="0.16.5" name="zcode.method.set-mode"/>
    <testcase classname="0.16.5" name="zcode.method.set-model"/>
    <testcase classname="0.16.5" name="zcode.method.set-thought-level"/>
    <testcase classname="0.16.5" name="zcode.method.fork"/>
    <testcase classname="0.16.5" name="zcode.method.generate-text"/>
    <testcase classname="0.16.5" name="zcode.method.goal"/>
    <testcase classname="0.16.5" name="zcode.method.compact"/>
    <testcase classname="0.16.5" name="zcode.method.cancel-background-task"/>
    <testcase classname="0.16.5" name="zcode.method.usage"/>
    <testcase classname="0.16.5" name="zcode.method.capabilities"><skipped message="unsupported: it has no `runtime/capabilities`"></skipped></testcase>
    <testcase classname="0.16.5" name="zcode.method.mcp-list"/>
    <testcase classname="0.16.5" name="zcode.method.skills"><skipped message="unsupported: it has no `skills/referenceCatalog`"></skipped></testcase>
    <testcase classname="0.16.5" name="zcode.method.list"/>
    <testcase classname="0.16.5" name="zcode.method.close"/>
    <testcase classname="0.16.5" name="zcode.method.resume"/>
    <testcase classname="0.16.5" name="zcode.turn.recovers"/>
    <testcase classname="0.16.5" name="zcode.subagent.cancel"/>
    <testcase classname="0.16.5" name="zcode.permission.denylist.create"/>
    <testcase classname="0.16.5" name="zcode.permission.denylist.resume"/>
    <testcase classname="0.16.5" name="zcode.permission.allowlist.resume"/>
    <testcase classname="0.16.5" name="zcode.method.create-id"><skipped message="unsupported: it takes no `sessionId`"></skipped></testcase>
    <testcase classname="0.16.5" name="zcode.method.create-untitled"/>
    <testcase classname="0.16.5" name="zcode.method.create-directories"><skipped message="unsupported: it takes no `additionalDirectories`"></skipped></testcase>
    <testcase classname="0.16.5" name="zcode.method.goal-objective"/>
    <testcase classname="0.16.5" name="zcode.needs.params"><skipped message="unsupported: it lacks the param `additionalDirectories` of `session/create`, the param `workspace` of `skills/referenceCatalog` and the param `selection` of `workspace/generateText`"></skipped></testcase>
    <testcase classname="0.16.5" name="zcode.needs.fields.turns"><skipped message="unsupported: it lacks the field `phase` of `startup/storageState`, the field `error.attribution.providerErrorCode` of `turn.failed` and 3 more"></skipped></testcase>
    <testcase classname="0.16.5" name="zcode.needs.fields.sessions"><skipped message="unsupported: it lacks the field `independentPlanState` of `runtime/capabilities`, the field `planEnabled` of `session.updated` and 3 more"></skipped></testcase>
    <testcase classname="0.16.5" name="zcode.needs.fields.long-turns"/>
    <testcase classname="0.16.5" name="zcode.needs.fields.v4"/>
    <testcase classname="0.16.5" name="zcode.v4.accepted"/>
    <testcase classname="0.16.5" name="zcode.v4.frames"/>
    <testcase classname="0.16.5" name="zcode.v4.rows-range"/>
    <testcase classname="0.16.5" name="zcode.v4.duplicate"/>
    <testcase classname="0.16.5" name="zcode.v4.stale"/>
    <testcase classname="0.16.5" name="zcode.v4.permission"/>
    <testcase classname="0.16.5" name="zcode.v4.steer"/>
    <testcase classname="0.16.5" name="zcode.v4.rewind.files"/>
    <testcase classname="0.16.5" name="zcode.v4.rewind.keeps-edits"/>
    <testcase classname="0.16.5" name="zcode.v4.edit-and-retry"/>
    <testcase classname="0.16.5" name="zcode.v4.edit-settings"/>
    <testcase classname="0.16.5" name="zcode.v4.fork"/>
    <testcase classname="0.16.5" name="zcode.v4.rename"/>
    <testcase classname="0.16.5" name="zcode.v4.delete"/>
    <testcase classname="0.16.5" name="zcode.headless.json"/>
    <testcase classname="0.16.5" name="zcode.headless.stream"><skipped message="unsupported: it has no `--output-format`"></skipped></testcase>
    <testcase classname="0.16.5" name="zcode.headless.denies"><skipped message="unsupported: it has no `--output-format`"></skipped></testcase>
    <testcase classname="0.16.5" name="zcode.headless.failure"/>
    <testcase classname="0.16.5" name="zcode.headless.resume"/>
  </testsuite>
  <testsuite name="0.16.5+app3.12.3" tests="419" failures="0" errors="0" skipped="21">
    <testcase classname="0.16.5+app3.12.3" name="acp.startup.warnings-shown"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.initialize.version"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.initialize.auth-method"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.setup.no-zcode"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.setup.no-provider"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.provider.environment"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.provider.saved"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.provider.stale-url"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.provider.files"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.text.exact"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.text.thoughts"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.text.streams"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.turn.ends"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.turn.back-to-back"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.turn.nothing-after"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.turn.unasked"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.sessions.never-cross"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.sessions.side-by-side"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.turn.outlasts-compaction"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.turn.outlasts-overflow"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.turn.outlasts-output-limit"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.turn.outlasts-broken-stream"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.turn.outlasts-stop-hook"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.text.streams-after-pause"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.text.discarded"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.tools.exit-code"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.tools.lifecycle"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.tools.announced-once"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.tools.true-state"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.tools.kind"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.tools.described"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.tools.absolute-paths"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.tools.diffs"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.tools.diffs-unasked"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.tools.output"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.tools.live-output"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.tools.terminal"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.permission.explicit-allow"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.permission.announced"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.permission.pending"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.permission.by-default"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.permission.allow"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.permission.reject"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.permission.unknown-option"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.permission.cancelled"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.question.as-permission"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.question.as-elicitation"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.plan-approval.as-permission"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.plan-approval.as-elicitation"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.approval.hook-input"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.approval.unaltered"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.approval.folder"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.plan.entries"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.usage.context-fill"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.usage.turn-total"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.usage.after-compaction"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.compaction.told"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.auth.status"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.auth.logout"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.title.set"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.title.refused"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.cancel.stop-reason"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.cancel.stops-work"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.cancel.ignored-stop"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.cancel.next-prompt"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.cancel.by-close"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.prompt.links"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.prompt.embedded"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.prompt.image"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.prompt.nothing-dropped"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.prompt.not-a-command"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.prompt.empty"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.prompt.mcp-servers"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.session.servers-added"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.session.additional-directories"><skipped message="unsupported: this build takes one folder"></skipped></testcase>
    <testcase classname="0.16.5+app3.12.3" name="acp.session.history-as-seen"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.session.reply-first"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.session.title"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.session.commands"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.session.list"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.session.load"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.session.resume"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.session.resume-keeps-model"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.mode.guarded"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.thought-level.refused"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.mode.set"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.mode.unknown"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.mode.not-inherited"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.mode.from-environment"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.mode.follows-plan"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.option.mode"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.option.model"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.option.thought-level"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.option.set-model"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.session.never-lost"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.session.load-unprompted"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.session.model-retired"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.mode.plan-over-yolo"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.mode.plan-kept"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.mode.true-after-load"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.failure.never-success"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.failure.reason"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.failure.deepest-cause"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.failure.transient"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.failure.wait-unit"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.failure.bad-key"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.failure.data"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.failure.retry-after"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.failure.not-retried"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.failure.session-survives"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.failure.retries-shown"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.failure.of-goal"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.failure.unprompted"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.notice.where-offered"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.fault.unknown-event"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.fault.lose-next-event"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.fault.repeat-next-event"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.fault.delay-next-event"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.fault.lose-turn-end"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.fault.junk-line"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.fault.huge-frame"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.fault.non-object-line"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.fault.invalid-utf8"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.fault.unknown-request"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.fault.unknown-request-refused"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.fault.unloaded-session"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.crash.reported"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.crash.recovers"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.stall.bounded"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.stall.not-while-moving"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.finishes"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.rpc.one-reply"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.rpc.only-frames"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.keys.never-leak"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.exit.no-process"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.exit.no-files"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.zcode.requests-answered"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.zcode.stays-up"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.zcode.envelope"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.schema.valid"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.schema.extras-in-meta"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.updates.advertised-only"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.replay.faithful"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.errors.well-formed"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.errors.unknown-method"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.errors.bad-json"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.errors.unknown-session"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.steering.injected"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.steering.unread"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.steering.idle"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.session.steer"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.session.set-mode"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.session.set-model"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.session.set-thought-level"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.session.fork"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.session.goal"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.session.cancel-background-task"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.session.rewind"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.session.rewind-cascade"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.session.compact"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.prompt.enhance"><skipped message="unsupported: this build has no prompt/enhance"></skipped></testcase>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.prompt.enhance.start"><skipped message="unsupported: this build has no prompt/enhance/start"></skipped></testcase>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.prompt.enhance.cancel"><skipped message="unsupported: this build has no prompt/enhance/cancel"></skipped></testcase>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.workspace.read-state"><skipped message="unsupported: this build has no workspace/readState"></skipped></testcase>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.workspace.generate-text"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.workspace.set-default-model"><skipped message="unsupported: this build has no workspace/setDefaultModel"></skipped></testcase>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.workspace.set-default-mode"><skipped message="unsupported: this build has no workspace/setDefaultMode"></skipped></testcase>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.workspace.set-default-thought-level"><skipped message="unsupported: this build has no workspace/setDefaultThoughtLevel"></skipped></testcase>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.workspace.upsert-model-provider"><skipped message="unsupported: this build has no workspace/upsertModelProvider"></skipped></testcase>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.workspace.remove-model-provider"><skipped message="unsupported: this build has no workspace/removeModelProvider"></skipped></testcase>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.session.update-runtime-model-config"><skipped message="unsupported: this build has no session/updateRuntimeModelConfig"></skipped></testcase>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.workspace.update-provider-registry"><skipped message="unsupported: this build has no workspace/updateProviderRegistry"></skipped></testcase>
    <testcase classname="0.16.5+app3.12.3" name="acp.session.fork"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.compact-waits"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.goal-waits"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.both-names"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.advertised"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.says-unsupported"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.ext.missing-param"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.subagent.asks-late"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.subagent.cancelled"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.subagent.not-listed"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.subagent.nested"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.subagent.child-session"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.task.start-to-end"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.task.stop"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.undo.previews"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.undo.restores"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.undo.names-conflict"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.undo.keeps-edits"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.retry.runs-again"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.retry.asks-first"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.retry.replaces"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.session.delete"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.undo.skips-no-turn"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.retry.keeps-mode"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.retry.keeps-attachments"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.retry.ignores-open-file"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.fork.keeps-edits"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.rewind.keeps-edits"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.command.with-attachment"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.command.rename-early"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.command.no-model-call"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.command.status"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.command.usage"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.command.mcp"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.command.rename"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.command.help"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.command.misused"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.command.users-own-wins"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.command.skills"><skipped message="unsupported: this build lists no skills"></skipped></testcase>
    <testcase classname="0.16.5+app3.12.3" name="acp.command.review"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.effects.choices"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.effects.prompt"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.effects.conversation"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.effects.summary"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.effects.consent"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.effects.disk"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.effects.tool-results"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.effects.model-calls"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.effects.turn-told"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.effects.session-told"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.client.seen-and-given"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.client.yes-counts"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.client.question-shown"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.client.one-line-titles"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.client.undo-shown"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.client.subagent-seen"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.client.own-turn-seen"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.client.no-colour-codes"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.client.subagent-kind"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.client.refusal-explained"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.client.error-apart"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.client.quiet-stderr"/>
    <testcase classname="0.16.5+app3.12.3" name="acp.client.list-readable"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.finishes"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.rpc.one-reply"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.rpc.only-frames"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.keys.never-leak"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.exit.no-process"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.exit.no-files"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.zcode.requests-answered"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.zcode.stays-up"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.zcode.envelope"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.revision.2024-11-05"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.revision.2025-03-26"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.revision.2025-06-18"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.revision.2025-11-25"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.revision.2026-07-28"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.rpc.schema"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.rpc.unknown"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.rpc.bad-line"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.rpc.long-line"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.tools.review-input"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.tools.annotations"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.tools.instructions"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.tools.bad-input"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.tools.capabilities"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.review.text"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.review.structured"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.review.input"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.review.large-input"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.review.language"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.review.missing-file"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.review.model"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.review.no-title"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.git.working-tree"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.git.staged"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.git.range"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.git.no-options"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.read-only.files"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.read-only.mode"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.read-only.tool-list"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.read-only.no-servers"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.read-only.project-config"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.read-only.project-servers"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.read-only.home-folder"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.read-only.trusted-config"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.progress.sent"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.progress.orderly"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.ping.during-call"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.cancel.no-result"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.cancel.stops-work"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.cancel.frees-slot"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.job.result"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.job.cancel"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.failure.reported"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.failure.code"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.failure.recovers"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.retry.rate-limit"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.retry.nothing-else"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.retry.waits"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.lock.exclusive"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.lock.killed-owner"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.state"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.annotations"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.off"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.continues"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.steers"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.from-review"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.side-by-side"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.cancel"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.discard"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.survives-kill"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.no-second-try"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.project-config"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.no-repository"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.bad-input"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.damaged-file"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.tree-untouched"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.starts-from-tree"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.changes"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.long-patch"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.apply"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.conflict"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.in-place"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.commands-ask"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.waiting"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.elicitation"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.outside-write"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.question"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.refused"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.yolo"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.read"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.hook-input"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.folder"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.check"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.check-rounds"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.one-approval"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.allow-list"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.dismissed-form"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.conflict-resolved"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.no-marker"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.running-state"/>
    <testcase classname="0.16.5+app3.12.3" name="mcp.task.only-allowed"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.finishes"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.stays-up"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.envelope.frames"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.envelope.one-reply"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.envelope.parse-error"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.envelope.no-jsonrpc"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.envelope.unknown-method"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.envelope.strict-params"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.session.create"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.session.unknown"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.session.list"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.turn.history"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.turn.lock"><skipped message="unsupported: a prompt sent during a turn steers it, and is not refused"></skipped></testcase>
    <testcase classname="0.16.5+app3.12.3" name="zcode.events.pushed"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.events.deltas"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.events.turn"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.events.usage"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.events.tool"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.events.failure"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.permission.allow"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.permission.deny"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.question"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.stop.method"><skipped message="unsupported: `session/stop` has no effect"></skipped></testcase>
    <testcase classname="0.16.5+app3.12.3" name="zcode.stop.command"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.steer"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.permission.edit"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.permission.write"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.permission.bash"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.permission.fetch"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.permission.mcp"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.permission.always"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.permission.plan"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.permission.plan-approval"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.permission.allowlist"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.method.attachments"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.method.read-limit"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.method.set-mode"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.method.set-model"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.method.set-thought-level"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.method.fork"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.method.generate-text"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.method.goal"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.method.compact"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.method.cancel-background-task"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.method.usage"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.method.capabilities"><skipped message="unsupported: it has no `runtime/capabilities`"></skipped></testcase>
    <testcase classname="0.16.5+app3.12.3" name="zcode.method.mcp-list"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.method.skills"><skipped message="unsupported: it has no `skills/referenceCatalog`"></skipped></testcase>
    <testcase classname="0.16.5+app3.12.3" name="zcode.method.list"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.method.close"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.method.resume"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.turn.recovers"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.subagent.cancel"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.permission.denylist.create"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.permission.denylist.resume"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.permission.allowlist.resume"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.method.create-id"><skipped message="unsupported: it takes no `sessionId`"></skipped></testcase>
    <testcase classname="0.16.5+app3.12.3" name="zcode.method.create-untitled"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.method.create-directories"><skipped message="unsupported: it takes no `additionalDirectories`"></skipped></testcase>
    <testcase classname="0.16.5+app3.12.3" name="zcode.method.goal-objective"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.needs.params"><skipped message="unsupported: it lacks the param `additionalDirectories` of `session/create`, the param `workspace` of `skills/referenceCatalog` and the param `selection` of `workspace/generateText`"></skipped></testcase>
    <testcase classname="0.16.5+app3.12.3" name="zcode.needs.fields.turns"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.needs.fields.sessions"><skipped message="unsupported: it lacks the field `independentPlanState` of `runtime/capabilities`, the field `planEnabled` of `session.updated` and 3 more"></skipped></testcase>
    <testcase classname="0.16.5+app3.12.3" name="zcode.needs.fields.long-turns"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.needs.fields.v4"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.v4.accepted"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.v4.frames"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.v4.rows-range"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.v4.duplicate"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.v4.stale"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.v4.permission"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.v4.steer"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.v4.rewind.files"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.v4.rewind.keeps-edits"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.v4.edit-and-retry"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.v4.edit-settings"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.v4.fork"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.v4.rename"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.v4.delete"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.headless.json"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.headless.stream"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.headless.denies"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.headless.failure"/>
    <testcase classname="0.16.5+app3.12.3" name="zcode.headless.resume"/>
  </testsuite>
  <testsuite name="0.16.9" tests="419" failures="0" errors="0" skipped="15">
    <testcase classname="0.16.9" name="acp.startup.warnings-shown"/>
    <testcase classname="0.16.9" name="acp.initialize.version"/>
    <testcase classname="0.16.9" name="acp.initialize.auth-method"/>
    <testcase classname="0.16.9" name="acp.setup.no-zcode"/>
    <testcase classname="0.16.9" name="acp.setup.no-provider"/>
    <testcase classname="0.16.9" name="acp.provider.environment"/>
    <testcase classname="0.16.9" name="acp.provider.saved"/>
    <testcase classname="0.16.9" name="acp.provider.stale-url"/>
    <testcase classname="0.16.9" name="acp.provider.files"/>
    <testcase classname="0.16.9" name="acp.text.exact"/>
    <testcase classname="0.16.9" name="acp.text.thoughts"/>
    <testcase classname="0.16.9" name="acp.text.streams"/>
    <testcase classname="0.16.9" name="acp.turn.ends"/>
    <testcase classname="0.16.9" name="acp.turn.back-to-back"/>
    <testcase classname="0.16.9" name="acp.turn.nothing-after"/>
    <testcase classname="0.16.9" name="acp.turn.unasked"/>
    <testcase classname="0.16.9" name="acp.sessions.never-cross"/>
    <testcase classname="0.16.9" name="acp.sessions.side-by-side"/>
    <testcase classname="0.16.9" name="acp.turn.outlasts-compaction"/>
    <testcase classname="0.16.9" name="acp.turn.outlasts-overflow"/>
    <testcase classname="0.16.9" name="acp.turn.outlasts-output-limit"/>
    <testcase classname="0.16.9" name="acp.turn.outlasts-broken-stream"/>
    <testcase classname="0.16.9" name="acp.turn.outlasts-stop-hook"/>
    <testcase classname="0.16.9" name="acp.text.streams-after-pause"/>
    <testcase classname="0.16.9" name="acp.text.discarded"/>
    <testcase classname="0.16.9" name="acp.tools.exit-code"/>
    <testcase classname="0.16.9" name="acp.tools.lifecycle"/>
    <testcase classname="0.16.9" name="acp.tools.announced-once"/>
    <testcase classname="0.16.9" name="acp.tools.true-state"/>
    <testcase classname="0.16.9" name="acp.tools.kind"/>
    <testcase classname="0.16.9" name="acp.tools.described"/>
    <testcase classname="0.16.9" name="acp.tools.absolute-paths"/>
    <testcase classname="0.16.9" name="acp.tools.diffs"/>
    <testcase classname="0.16.9" name="acp.tools.diffs-unasked"/>
    <testcase classname="0.16.9" name="acp.tools.output"/>
    <testcase classname="0.16.9" name="acp.tools.live-output"/>
    <testcase classname="0.16.9" name="acp.tools.terminal"/>
    <testcase classname="0.16.9" name="acp.permission.explicit-allow"/>
    <testcase classname="0.16.9" name="acp.permission.announced"/>
    <testcase classname="0.16.9" name="acp.permission.pending"/>
    <testcase classname="0.16.9" name="acp.permission.by-default"/>
    <testcase classname="0.16.9" name="acp.permission.allow"/>
    <testcase classname="0.16.9" name="acp.permission.reject"/>
    <testcase classname="0.16.9" name="acp.permission.unknown-option"/>
    <testcase classname="0.16.9" name="acp.permission.cancelled"/>
    <testcase classname="0.16.9" name="acp.question.as-permission"/>
    <testcase classname="0.16.9" name="acp.question.as-elicitation"/>
    <testcase classname="0.16.9" name="acp.plan-approval.as-permission"/>
    <testcase classname="0.16.9" name="acp.plan-approval.as-elicitation"/>
    <testcase classname="0.16.9" name="acp.approval.hook-input"/>
    <testcase classname="0.16.9" name="acp.approval.unaltered"/>
    <testcase classname="0.16.9" name="acp.approval.folder"/>
    <testcase classname="0.16.9" name="acp.plan.entries"/>
    <testcase classname="0.16.9" name="acp.usage.context-fill"/>
    <testcase classname="0.16.9" name="acp.usage.turn-total"/>
    <testcase classname="0.16.9" name="acp.usage.after-compaction"/>
    <testcase classname="0.16.9" name="acp.compaction.told"/>
    <testcase classname="0.16.9" name="acp.auth.status"/>
    <testcase classname="0.16.9" name="acp.auth.logout"/>
    <testcase classname="0.16.9" name="acp.title.set"/>
    <testcase classname="0.16.9" name="acp.title.refused"/>
    <testcase classname="0.16.9" name="acp.cancel.stop-reason"/>
    <testcase classname="0.16.9" name="acp.cancel.stops-work"/>
    <testcase classname="0.16.9" name="acp.cancel.ignored-stop"/>
    <testcase classname="0.16.9" name="acp.cancel.next-prompt"/>
    <testcase classname="0.16.9" name="acp.cancel.by-close"/>
    <testcase classname="0.16.9" name="acp.prompt.links"/>
    <testcase classname="0.16.9" name="acp.prompt.embedded"/>
    <testcase classname="0.16.9" name="acp.prompt.image"/>
    <testcase classname="0.16.9" name="acp.prompt.nothing-dropped"/>
    <testcase classname="0.16.9" name="acp.prompt.not-a-command"/>
    <testcase classname="0.16.9" name="acp.prompt.empty"/>
    <testcase classname="0.16.9" name="acp.prompt.mcp-servers"/>
    <testcase classname="0.16.9" name="acp.session.servers-added"/>
    <testcase classname="0.16.9" name="acp.session.additional-directories"><skipped message="unsupported: this build takes one folder"></skipped></testcase>
    <testcase classname="0.16.9" name="acp.session.history-as-seen"/>
    <testcase classname="0.16.9" name="acp.session.reply-first"/>
    <testcase classname="0.16.9" name="acp.session.title"/>
    <testcase classname="0.16.9" name="acp.session.commands"/>
    <testcase classname="0.16.9" name="acp.session.list"/>
    <testcase classname="0.16.9" name="acp.session.load"/>
    <testcase classname="0.16.9" name="acp.session.resume"/>
    <testcase classname="0.16.9" name="acp.session.resume-keeps-model"/>
    <testcase classname="0.16.9" name="acp.mode.guarded"/>
    <testcase classname="0.16.9" name="acp.thought-level.refused"/>
    <testcase classname="0.16.9" name="acp.mode.set"/>
    <testcase classname="0.16.9" name="acp.mode.unknown"/>
    <testcase classname="0.16.9" name="acp.mode.not-inherited"/>
    <testcase classname="0.16.9" name="acp.mode.from-environment"/>
    <testcase classname="0.16.9" name="acp.mode.follows-plan"/>
    <testcase classname="0.16.9" name="acp.option.mode"/>
    <testcase classname="0.16.9" name="acp.option.model"/>
    <testcase classname="0.16.9" name="acp.option.thought-level"/>
    <testcase classname="0.16.9" name="acp.option.set-model"/>
    <testcase classname="0.16.9" name="acp.session.never-lost"/>
    <testcase classname="0.16.9" name="acp.session.load-unprompted"/>
    <testcase classname="0.16.9" name="acp.session.model-retired"/>
    <testcase classname="0.16.9" name="acp.mode.plan-over-yolo"/>
    <testcase classname="0.16.9" name="acp.mode.plan-kept"/>
    <testcase classname="0.16.9" name="acp.mode.true-after-load"/>
    <testcase classname="0.16.9" name="acp.failure.never-success"/>
    <testcase classname="0.16.9" name="acp.failure.reason"/>
    <testcase classname="0.16.9" name="acp.failure.deepest-cause"/>
    <testcase classname="0.16.9" name="acp.failure.transient"/>
    <testcase classname="0.16.9" name="acp.failure.wait-unit"/>
    <testcase classname="0.16.9" name="acp.failure.bad-key"/>
    <testcase classname="0.16.9" name="acp.failure.data"/>
    <testcase classname="0.16.9" name="acp.failure.retry-after"/>
    <testcase classname="0.16.9" name="acp.failure.not-retried"/>
    <testcase classname="0.16.9" name="acp.failure.session-survives"/>
    <testcase classname="0.16.9" name="acp.failure.retries-shown"/>
    <testcase classname="0.16.9" name="acp.failure.of-goal"/>
    <testcase classname="0.16.9" name="acp.failure.unprompted"/>
    <testcase classname="0.16.9" name="acp.notice.where-offered"/>
    <testcase classname="0.16.9" name="acp.fault.unknown-event"/>
    <testcase classname="0.16.9" name="acp.fault.lose-next-event"/>
    <testcase classname="0.16.9" name="acp.fault.repeat-next-event"/>
    <testcase classname="0.16.9" name="acp.fault.delay-next-event"/>
    <testcase classname="0.16.9" name="acp.fault.lose-turn-end"/>
    <testcase classname="0.16.9" name="acp.fault.junk-line"/>
    <testcase classname="0.16.9" name="acp.fault.huge-frame"/>
    <testcase classname="0.16.9" name="acp.fault.non-object-line"/>
    <testcase classname="0.16.9" name="acp.fault.invalid-utf8"/>
    <testcase classname="0.16.9" name="acp.fault.unknown-request"/>
    <testcase classname="0.16.9" name="acp.fault.unknown-request-refused"/>
    <testcase classname="0.16.9" name="acp.fault.unloaded-session"/>
    <testcase classname="0.16.9" name="acp.crash.reported"/>
    <testcase classname="0.16.9" name="acp.crash.recovers"/>
    <testcase classname="0.16.9" name="acp.stall.bounded"/>
    <testcase classname="0.16.9" name="acp.stall.not-while-moving"/>
    <testcase classname="0.16.9" name="acp.finishes"/>
    <testcase classname="0.16.9" name="acp.rpc.one-reply"/>
    <testcase classname="0.16.9" name="acp.rpc.only-frames"/>
    <testcase classname="0.16.9" name="acp.keys.never-leak"/>
    <testcase classname="0.16.9" name="acp.exit.no-process"/>
    <testcase classname="0.16.9" name="acp.exit.no-files"/>
    <testcase classname="0.16.9" name="acp.zcode.requests-answered"/>
    <testcase classname="0.16.9" name="acp.zcode.stays-up"/>
    <testcase classname="0.16.9" name="acp.zcode.envelope"/>
    <testcase classname="0.16.9" name="acp.schema.valid"/>
    <testcase classname="0.16.9" name="acp.schema.extras-in-meta"/>
    <testcase classname="0.16.9" name="acp.updates.advertised-only"/>
    <testcase classname="0.16.9" name="acp.replay.faithful"/>
    <testcase classname="0.16.9" name="acp.errors.well-formed"/>
    <testcase classname="0.16.9" name="acp.errors.unknown-method"/>
    <testcase classname="0.16.9" name="acp.errors.bad-json"/>
    <testcase classname="0.16.9" name="acp.errors.unknown-session"/>
    <testcase classname="0.16.9" name="acp.steering.injected"/>
    <testcase classname="0.16.9" name="acp.steering.unread"/>
    <testcase classname="0.16.9" name="acp.steering.idle"/>
    <testcase classname="0.16.9" name="acp.ext.session.steer"/>
    <testcase classname="0.16.9" name="acp.ext.session.set-mode"/>
    <testcase classname="0.16.9" name="acp.ext.session.set-model"/>
    <testcase classname="0.16.9" name="acp.ext.session.set-thought-level"/>
    <testcase classname="0.16.9" name="acp.ext.session.fork"/>
    <testcase classname="0.16.9" name="acp.ext.session.goal"/>
    <testcase classname="0.16.9" name="acp.ext.session.cancel-background-task"/>
    <testcase classname="0.16.9" name="acp.ext.session.rewind"/>
    <testcase classname="0.16.9" name="acp.ext.session.rewind-cascade"/>
    <testcase classname="0.16.9" name="acp.ext.session.compact"/>
    <testcase classname="0.16.9" name="acp.ext.prompt.enhance"><skipped message="unsupported: this build has no prompt/enhance"></skipped></testcase>
    <testcase classname="0.16.9" name="acp.ext.prompt.enhance.start"><skipped message="unsupported: this build has no prompt/enhance/start"></skipped></testcase>
    <testcase classname="0.16.9" name="acp.ext.prompt.enhance.cancel"><skipped message="unsupported: this build has no prompt/enhance/cancel"></skipped></testcase>
    <testcase classname="0.16.9" name="acp.ext.workspace.read-state"><skipped message="unsupported: this build has no workspace/readState"></skipped></testcase>
    <testcase classname="0.16.9" name="acp.ext.workspace.generate-text"/>
    <testcase classname="0.16.9" name="acp.ext.workspace.set-default-model"><skipped message="unsupported: this build has no workspace/setDefaultModel"></skipped></testcase>
    <testcase classname="0.16.9" name="acp.ext.workspace.set-default-mode"><skipped message="unsupported: this build has no workspace/setDefaultMode"></skipped></testcase>
    <testcase classname="0.16.9" name="acp.ext.workspace.set-default-thought-level"><skipped message="unsupported: this build has no workspace/setDefaultThoughtLevel"></skipped></testcase>
    <testcase classname="0.16.9" name="acp.ext.workspace.upsert-model-provider"><skipped message="unsupported: this build has no workspace/upsertModelProvider"></skipped></testcase>
    <testcase classname="0.16.9" name="acp.ext.workspace.remove-model-provider"><skipped message="unsupported: this build has no workspace/removeModelProvider"></skipped></testcase>
    <testcase classname="0.16.9" name="acp.ext.session.update-runtime-model-config"><skipped message="unsupported: this build has no session/updateRuntimeModelConfig"></skipped></testcase>
    <testcase classname="0.16.9" name="acp.ext.workspace.update-provider-registry"><skipped message="unsupported: this build has no workspace/updateProviderRegistry"></skipped></testcase>
    <testcase classname="0.16.9" name="acp.session.fork"/>
    <testcase classname="0.16.9" name="acp.ext.compact-waits"/>
    <testcase classname="0.16.9" name="acp.ext.goal-waits"/>
    <testcase classname="0.16.9" name="acp.ext.both-names"/>
    <testcase classname="0.16.9" name="acp.ext.advertised"/>
    <testcase classname="0.16.9" name="acp.ext.says-unsupported"/>
    <testcase classname="0.16.9" name="acp.ext.missing-param"/>
    <testcase classname="0.16.9" name="acp.subagent.asks-late"/>
    <testcase classname="0.16.9" name="acp.subagent.cancelled"/>
    <testcase classname="0.16.9" name="acp.subagent.not-listed"/>
    <testcase classname="0.16.9" name="acp.subagent.nested"/>
    <testcase classname="0.16.9" name="acp.subagent.child-session"/>
    <testcase classname="0.16.9" name="acp.task.start-to-end"/>
    <testcase classname="0.16.9" name="acp.task.stop"/>
    <testcase classname="0.16.9" name="acp.undo.previews"/>
    <testcase classname="0.16.9" name="acp.undo.restores"/>
    <testcase classname="0.16.9" name="acp.undo.names-conflict"/>
    <testcase classname="0.16.9" name="acp.undo.keeps-edits"/>
    <testcase classname="0.16.9" name="acp.retry.runs-again"/>
    <testcase classname="0.16.9" name="acp.retry.asks-first"/>
    <testcase classname="0.16.9" name="acp.retry.replaces"/>
    <testcase classname="0.16.9" name="acp.session.delete"/>
    <testcase classname="0.16.9" name="acp.undo.skips-no-turn"/>
    <testcase classname="0.16.9" name="acp.retry.keeps-mode"/>
    <testcase classname="0.16.9" name="acp.retry.keeps-attachments"/>
    <testcase classname="0.16.9" name="acp.retry.ignores-open-file"/>
    <testcase classname="0.16.9" name="acp.fork.keeps-edits"/>
    <testcase classname="0.16.9" name="acp.rewind.keeps-edits"/>
    <testcase classname="0.16.9" name="acp.command.with-attachment"/>
    <testcase classname="0.16.9" name="acp.command.rename-early"/>
    <testcase classname="0.16.9" name="acp.command.no-model-call"/>
    <testcase classname="0.16.9" name="acp.command.status"/>
    <testcase classname="0.16.9" name="acp.command.usage"/>
    <testcase classname="0.16.9" name="acp.command.mcp"/>
    <testcase classname="0.16.9" name="acp.command.rename"/>
    <testcase classname="0.16.9" name="acp.command.help"/>
    <testcase classname="0.16.9" name="acp.command.misused"/>
    <testcase classname="0.16.9" name="acp.command.users-own-wins"/>
    <testcase classname="0.16.9" name="acp.command.skills"/>
    <testcase classname="0.16.9" name="acp.command.review"/>
    <testcase classname="0.16.9" name="acp.effects.choices"/>
    <testcase classname="0.16.9" name="acp.effects.prompt"/>
    <testcase classname="0.16.9" name="acp.effects.conversation"/>
    <testcase classname="0.16.9" name="acp.effects.summary"/>
    <testcase classname="0.16.9" name="acp.effects.consent"/>
    <testcase classname="0.16.9" name="acp.effects.disk"/>
    <testcase classname="0.16.9" name="acp.effects.tool-results"/>
    <testcase classname="0.16.9" name="acp.effects.model-calls"/>
    <testcase classname="0.16.9" name="acp.effects.turn-told"/>
    <testcase classname="0.16.9" name="acp.effects.session-told"/>
    <testcase classname="0.16.9" name="acp.client.seen-and-given"/>
    <testcase classname="0.16.9" name="acp.client.yes-counts"/>
    <testcase classname="0.16.9" name="acp.client.question-shown"/>
    <testcase classname="0.16.9" name="acp.client.one-line-titles"/>
    <testcase classname="0.16.9" name="acp.client.undo-shown"/>
    <testcase classname="0.16.9" name="acp.client.subagent-seen"/>
    <testcase classname="0.16.9" name="acp.client.own-turn-seen"/>
    <testcase classname="0.16.9" name="acp.client.no-colour-codes"/>
    <testcase classname="0.16.9" name="acp.client.subagent-kind"/>
    <testcase classname="0.16.9" name="acp.client.refusal-explained"/>
    <testcase classname="0.16.9" name="acp.client.error-apart"/>
    <testcase classname="0.16.9" name="acp.client.quiet-stderr"/>
    <testcase classname="0.16.9" name="acp.client.list-readable"/>
    <testcase classname="0.16.9" name="mcp.finishes"/>
    <testcase classname="0.16.9" name="mcp.rpc.one-reply"/>
    <testcase classname="0.16.9" name="mcp.rpc.only-frames"/>
    <testcase classname="0.16.9" name="mcp.keys.never-leak"/>
    <testcase classname="0.16.9" name="mcp.exit.no-process"/>
    <testcase classname="0.16.9" name="mcp.exit.no-files"/>
    <testcase classname="0.16.9" name="mcp.zcode.requests-answered"/>
    <testcase classname="0.16.9" name="mcp.zcode.stays-up"/>
    <testcase classname="0.16.9" name="mcp.zcode.envelope"/>
    <testcase classname="0.16.9" name="mcp.revision.2024-11-05"/>
    <testcase classname="0.16.9" name="mcp.revision.2025-03-26"/>
    <testcase classname="0.16.9" name="mcp.revision.2025-06-18"/>
    <testcase classname="0.16.9" name="mcp.revision.2025-11-25"/>
    <testcase classname="0.16.9" name="mcp.revision.2026-07-28"/>
    <testcase classname="0.16.9" name="mcp.rpc.schema"/>
    <testcase classname="0.16.9" name="mcp.rpc.unknown"/>
    <testcase classname="0.16.9" name="mcp.rpc.bad-line"/>
    <testcase classname="0.16.9" name="mcp.rpc.long-line"/>
    <testcase classname="0.16.9" name="mcp.tools.review-input"/>
    <testcase classname="0.16.9" name="mcp.tools.annotations"/>
    <testcase classname="0.16.9" name="mcp.tools.instructions"/>
    <testcase classname="0.16.9" name="mcp.tools.bad-input"/>
    <testcase classname="0.16.9" name="mcp.tools.capabilities"/>
    <testcase classname="0.16.9" name="mcp.review.text"/>
    <testcase classname="0.16.9" name="mcp.review.structured"/>
    <testcase classname="0.16.9" name="mcp.review.input"/>
    <testcase classname="0.16.9" name="mcp.review.large-input"/>
    <testcase classname="0.16.9" name="mcp.review.language"/>
    <testcase classname="0.16.9" name="mcp.review.missing-file"/>
    <testcase classname="0.16.9" name="mcp.review.model"/>
    <testcase classname="0.16.9" name="mcp.review.no-title"/>
    <testcase classname="0.16.9" name="mcp.git.working-tree"/>
    <testcase classname="0.16.9" name="mcp.git.staged"/>
    <testcase classname="0.16.9" name="mcp.git.range"/>
    <testcase classname="0.16.9" name="mcp.git.no-options"/>
    <testcase classname="0.16.9" name="mcp.read-only.files"/>
    <testcase classname="0.16.9" name="mcp.read-only.mode"/>
    <testcase classname="0.16.9" name="mcp.read-only.tool-list"/>
    <testcase classname="0.16.9" name="mcp.read-only.no-servers"/>
    <testcase classname="0.16.9" name="mcp.read-only.project-config"/>
    <testcase classname="0.16.9" name="mcp.read-only.project-servers"/>
    <testcase classname="0.16.9" name="mcp.read-only.home-folder"/>
    <testcase classname="0.16.9" name="mcp.read-only.trusted-config"/>
    <testcase classname="0.16.9" name="mcp.progress.sent"/>
    <testcase classname="0.16.9" name="mcp.progress.orderly"/>
    <testcase classname="0.16.9" name="mcp.ping.during-call"/>
    <testcase classname="0.16.9" name="mcp.cancel.no-result"/>
    <testcase classname="0.16.9" name="mcp.cancel.stops-work"/>
    <testcase classname="0.16.9" name="mcp.cancel.frees-slot"/>
    <testcase classname="0.16.9" name="mcp.job.result"/>
    <testcase classname="0.16.9" name="mcp.job.cancel"/>
    <testcase classname="0.16.9" name="mcp.failure.reported"/>
    <testcase classname="0.16.9" name="mcp.failure.code"/>
    <testcase classname="0.16.9" name="mcp.failure.recovers"/>
    <testcase classname="0.16.9" name="mcp.retry.rate-limit"/>
    <testcase classname="0.16.9" name="mcp.retry.nothing-else"/>
    <testcase classname="0.16.9" name="mcp.retry.waits"/>
    <testcase classname="0.16.9" name="mcp.lock.exclusive"/>
    <testcase classname="0.16.9" name="mcp.lock.killed-owner"/>
    <testcase classname="0.16.9" name="mcp.task.state"/>
    <testcase classname="0.16.9" name="mcp.task.annotations"/>
    <testcase classname="0.16.9" name="mcp.task.off"/>
    <testcase classname="0.16.9" name="mcp.task.continues"/>
    <testcase classname="0.16.9" name="mcp.task.steers"/>
    <testcase classname="0.16.9" name="mcp.task.from-review"/>
    <testcase classname="0.16.9" name="mcp.task.side-by-side"/>
    <testcase classname="0.16.9" name="mcp.task.cancel"/>
    <testcase classname="0.16.9" name="mcp.task.discard"/>
    <testcase classname="0.16.9" name="mcp.task.survives-kill"/>
    <testcase classname="0.16.9" name="mcp.task.no-second-try"/>
    <testcase classname="0.16.9" name="mcp.task.project-config"/>
    <testcase classname="0.16.9" name="mcp.task.no-repository"/>
    <testcase classname="0.16.9" name="mcp.task.bad-input"/>
    <testcase classname="0.16.9" name="mcp.task.damaged-file"/>
    <testcase classname="0.16.9" name="mcp.task.tree-untouched"/>
    <testcase classname="0.16.9" name="mcp.task.starts-from-tree"/>
    <testcase classname="0.16.9" name="mcp.task.changes"/>
    <testcase classname="0.16.9" name="mcp.task.long-patch"/>
    <testcase classname="0.16.9" name="mcp.task.apply"/>
    <testcase classname="0.16.9" name="mcp.task.conflict"/>
    <testcase classname="0.16.9" name="mcp.task.in-place"/>
    <testcase classname="0.16.9" name="mcp.task.commands-ask"/>
    <testcase classname="0.16.9" name="mcp.task.waiting"/>
    <testcase classname="0.16.9" name="mcp.task.elicitation"/>
    <testcase classname="0.16.9" name="mcp.task.outside-write"/>
    <testcase classname="0.16.9" name="mcp.task.question"/>
    <testcase classname="0.16.9" name="mcp.task.refused"/>
    <testcase classname="0.16.9" name="mcp.task.yolo"/>
    <testcase classname="0.16.9" name="mcp.task.read"/>
    <testcase classname="0.16.9" name="mcp.task.hook-input"/>
    <testcase classname="0.16.9" name="mcp.task.folder"/>
    <testcase classname="0.16.9" name="mcp.task.check"/>
    <testcase classname="0.16.9" name="mcp.task.check-rounds"/>
    <testcase classname="0.16.9" name="mcp.task.one-approval"/>
    <testcase classname="0.16.9" name="mcp.task.allow-list"/>
    <testcase classname="0.16.9" name="mcp.task.dismissed-form"/>
    <testcase classname="0.16.9" name="mcp.task.conflict-resolved"/>
    <testcase classname="0.16.9" name="mcp.task.no-marker"/>
    <testcase classname="0.16.9" name="mcp.task.running-state"/>
    <testcase classname="0.16.9" name="mcp.task.only-allowed"/>
    <testcase classname="0.16.9" name="zcode.finishes"/>
    <testcase classname="0.16.9" name="zcode.stays-up"/>
    <testcase classname="0.16.9" name="zcode.envelope.frames"/>
    <testcase classname="0.16.9" name="zcode.envelope.one-reply"/>
    <testcase classname="0.16.9" name="zcode.envelope.parse-error"/>
    <testcase classname="0.16.9" name="zcode.envelope.no-jsonrpc"/>
    <testcase classname="0.16.9" name="zcode.envelope.unknown-method"/>
    <testcase classname="0.16.9" name="zcode.envelope.strict-params"/>
    <testcase classname="0.16.9" name="zcode.session.create"/>
    <testcase classname="0.16.9" name="zcode.session.unknown"/>
    <testcase classname="0.16.9" name="zcode.session.list"/>
    <testcase classname="0.16.9" name="zcode.turn.history"/>
    <testcase classname="0.16.9" name="zcode.turn.lock"/>
    <testcase classname="0.16.9" name="zcode.events.pushed"/>
    <testcase classname="0.16.9" name="zcode.events.deltas"/>
    <testcase classname="0.16.9" name="zcode.events.turn"/>
    <testcase classname="0.16.9" name="zcode.events.usage"/>
    <testcase classname="0.16.9" name="zcode.events.tool"/>
    <testcase classname="0.16.9" name="zcode.events.failure"/>
    <testcase classname="0.16.9" name="zcode.permission.allow"/>
    <testcase classname="0.16.9" name="zcode.permission.deny"/>
    <testcase classname="0.16.9" name="zcode.question"/>
    <testcase classname="0.16.9" name="zcode.stop.method"/>
    <testcase classname="0.16.9" name="zcode.stop.command"/>
    <testcase classname="0.16.9" name="zcode.steer"/>
    <testcase classname="0.16.9" name="zcode.permission.edit"/>
    <testcase classname="0.16.9" name="zcode.permission.write"/>
    <testcase classname="0.16.9" name="zcode.permission.bash"/>
    <testcase classname="0.16.9" name="zcode.permission.fetch"/>
    <testcase classname="0.16.9" name="zcode.permission.mcp"/>
    <testcase classname="0.16.9" name="zcode.permission.always"/>
    <testcase classname="0.16.9" name="zcode.permission.plan"/>
    <testcase classname="0.16.9" name="zcode.permission.plan-approval"/>
    <testcase classname="0.16.9" name="zcode.permission.allowlist"/>
    <testcase classname="0.16.9" name="zcode.method.attachments"/>
    <testcase classname="0.16.9" name="zcode.method.read-limit"/>
    <testcase classname="0.16.9" name="zcode.method.set-mode"/>
    <testcase classname="0.16.9" name="zcode.method.set-model"/>
    <testcase classname="0.16.9" name="zcode.method.set-thought-level"/>
    <testcase classname="0.16.9" name="zcode.method.fork"/>
    <testcase classname="0.16.9" name="zcode.method.generate-text"/>
    <testcase classname="0.16.9" name="zcode.method.goal"/>
    <testcase classname="0.16.9" name="zcode.method.compact"/>
    <testcase classname="0.16.9" name="zcode.method.cancel-background-task"/>
    <testcase classname="0.16.9" name="zcode.method.usage"/>
    <testcase classname="0.16.9" name="zcode.method.capabilities"/>
    <testcase classname="0.16.9" name="zcode.method.mcp-list"/>
    <testcase classname="0.16.9" name="zcode.method.skills"/>
    <testcase classname="0.16.9" name="zcode.method.list"/>
    <testcase classname="0.16.9" name="zcode.method.close"/>
    <testcase classname="0.16.9" name="zcode.method.resume"/>
    <testcase classname="0.16.9" name="zcode.turn.recovers"/>
    <testcase classname="0.16.9" name="zcode.subagent.cancel"/>
    <testcase classname="0.16.9" name="zcode.permission.denylist.create"/>
    <testcase classname="0.16.9" name="zcode.permission.denylist.resume"/>
    <testcase classname="0.16.9" name="zcode.permission.allowlist.resume"/>
    <testcase classname="0.16.9" name="zcode.method.create-id"><skipped message="unsupported: it takes no `sessionId`"></skipped></testcase>
    <testcase classname="0.16.9" name="zcode.method.create-untitled"/>
    <testcase classname="0.16.9" name="zcode.method.create-directories"><skipped message="unsupported: it takes no `additionalDirectories`"></skipped></testcase>
    <testcase classname="0.16.9" name="zcode.method.goal-objective"/>
    <testcase classname="0.16.9" name="zcode.needs.params"><skipped message="unsupported: it lacks the param `additionalDirectories` of `session/create`"></skipped></testcase>
    <testcase classname="0.16.9" name="zcode.needs.fields.turns"/>
    <testcase classname="0.16.9" name="zcode.needs.fields.sessions"/>
    <testcase classname="0.16.9" name="zcode.needs.fields.long-turns"/>
    <testcase classname="0.16.9" name="zcode.needs.fields.v4"/>
    <testcase classname="0.16.9" name="zcode.v4.accepted"/>
    <testcase classname="0.16.9" name="zcode.v4.frames"/>
    <testcase classname="0.16.9" name="zcode.v4.rows-range"/>
    <testcase classname="0.16.9" name="zcode.v4.duplicate"/>
    <testcase classname="0.16.9" name="zcode.v4.stale"/>
    <testcase classname="0.16.9" name="zcode.v4.permission"/>
    <testcase classname="0.16.9" name="zcode.v4.steer"/>
    <testcase classname="0.16.9" name="zcode.v4.rewind.files"/>
    <testcase classname="0.16.9" name="zcode.v4.rewind.keeps-edits"/>
    <testcase classname="0.16.9" name="zcode.v4.edit-and-retry"/>
    <testcase classname="0.16.9" name="zcode.v4.edit-settings"/>
    <testcase classname="0.16.9" name="zcode.v4.fork"/>
    <testcase classname="0.16.9" name="zcode.v4.rename"/>
    <testcase classname="0.16.9" name="zcode.v4.delete"/>
    <testcase classname="0.16.9" name="zcode.headless.json"/>
    <testcase classname="0.16.9" name="zcode.headless.stream"/>
    <testcase classname="0.16.9" name="zcode.headless.denies"/>
    <testcase classname="0.16.9" name="zcode.headless.failure"/>
    <testcase classname="0.16.9" name="zcode.headless.resume"/>
  </testsuite>
  <testsuite name="0.17.1" tests="419" failures="0" errors="0" skipped="15">
    <testcase classname="0.17.1" name="acp.startup.warnings-shown"/>
    <testcase classname="0.17.1" name="acp.initialize.version"/>
    <testcase classname="0.17.1" name="acp.initialize.auth-method"/>
    <testcase classname="0.17.1" name="acp.setup.no-zcode"/>
    <testcase classname="0.17.1" name="acp.setup.no-provider"/>
    <testcase classname="0.17.1" name="acp.provider.environment"/>
    <testcase classname="0.17.1" name="acp.provider.saved"/>
    <testcase classname="0.17.1" name="acp.provider.stale-url"/>
    <testcase classname="0.17.1" name="acp.provider.files"/>
    <testcase classname="0.17.1" name="acp.text.exact"/>
    <testcase classname="0.17.1" name="acp.text.thoughts"/>
    <testcase classname="0.17.1" name="acp.text.streams"/>
    <testcase classname="0.17.1" name="acp.turn.ends"/>
    <testcase classname="0.17.1" name="acp.turn.back-to-back"/>
    <testcase classname="0.17.1" name="acp.turn.nothing-after"/>
    <testcase classname="0.17.1" name="acp.turn.unasked"/>
    <testcase classname="0.17.1" name="acp.sessions.never-cross"/>
    <testcase classname="0.17.1" name="acp.sessions.side-by-side"/>
    <testcase classname="0.17.1" name="acp.turn.outlasts-compaction"/>
    <testcase classname="0.17.1" name="acp.turn.outlasts-overflow"/>
    <testcase classname="0.17.1" name="acp.turn.outlasts-output-limit"/>
    <testcase classname="0.17.1" name="acp.turn.outlasts-broken-stream"/>
    <testcase classname="0.17.1" name="acp.turn.outlasts-stop-hook"/>
    <testcase classname="0.17.1" name="acp.text.streams-after-pause"/>
    <testcase classname="0.17.1" name="acp.text.discarded"/>
    <testcase classname="0.17.1" name="acp.tools.exit-code"/>
    <testcase classname="0.17.1" name="acp.tools.lifecycle"/>
    <testcase classname="0.17.1" name="acp.tools.announced-once"/>
    <testcase classname="0.17.1" name="acp.tools.true-state"/>
    <testcase classname="0.17.1" name="acp.tools.kind"/>
    <testcase classname="0.17.1" name="acp.tools.described"/>
    <testcase classname="0.17.1" name="acp.tools.absolute-paths"/>
    <testcase classname="0.17.1" name="acp.tools.diffs"/>
    <testcase classname="0.17.1" name="acp.tools.diffs-unasked"/>
    <testcase classname="0.17.1" name="acp.tools.output"/>
    <testcase classname="0.17.1" name="acp.tools.live-output"/>
    <testcase classname="0.17.1" name="acp.tools.terminal"/>
    <testcase classname="0.17.1" name="acp.permission.explicit-allow"/>
    <testcase classname="0.17.1" name="acp.permission.announced"/>
    <testcase classname="0.17.1" name="acp.permission.pending"/>
    <testcase classname="0.17.1" name="acp.permission.by-default"/>
    <testcase classname="0.17.1" name="acp.permission.allow"/>
    <testcase classname="0.17.1" name="acp.permission.reject"/>
    <testcase classname="0.17.1" name="acp.permission.unknown-option"/>
    <testcase classname="0.17.1" name="acp.permission.cancelled"/>
    <testcase classname="0.17.1" name="acp.question.as-permission"/>
    <testcase classname="0.17.1" name="acp.question.as-elicitation"/>
    <testcase classname="0.17.1" name="acp.plan-approval.as-permission"/>
    <testcase classname="0.17.1" name="acp.plan-approval.as-elicitation"/>
    <testcase classname="0.17.1" name="acp.approval.hook-input"/>
    <testcase classname="0.17.1" name="acp.approval.unaltered"/>
    <testcase classname="0.17.1" name="acp.approval.folder"/>
    <testcase classname="0.17.1" name="acp.plan.entries"/>
    <testcase classname="0.17.1" name="acp.usage.context-fill"/>
    <testcase classname="0.17.1" name="acp.usage.turn-total"/>
    <testcase classname="0.17.1" name="acp.usage.after-compaction"/>
    <testcase classname="0.17.1" name="acp.compaction.told"/>
    <testcase classname="0.17.1" name="acp.auth.status"/>
    <testcase classname="0.17.1" name="acp.auth.logout"/>
    <testcase classname="0.17.1" name="acp.title.set"/>
    <testcase classname="0.17.1" name="acp.title.refused"/>
    <testcase classname="0.17.1" name="acp.cancel.stop-reason"/>
    <testcase classname="0.17.1" name="acp.cancel.stops-work"/>
    <testcase classname="0.17.1" name="acp.cancel.ignored-stop"/>
    <testcase classname="0.17.1" name="acp.cancel.next-prompt"/>
    <testcase classname="0.17.1" name="acp.cancel.by-close"/>
    <testcase classname="0.17.1" name="acp.prompt.links"/>
    <testcase classname="0.17.1" name="acp.prompt.embedded"/>
    <testcase classname="0.17.1" name="acp.prompt.image"/>
    <testcase classname="0.17.1" name="acp.prompt.nothing-dropped"/>
    <testcase classname="0.17.1" name="acp.prompt.not-a-command"/>
    <testcase classname="0.17.1" name="acp.prompt.empty"/>
    <testcase classname="0.17.1" name="acp.prompt.mcp-servers"/>
    <testcase classname="0.17.1" name="acp.session.servers-added"/>
    <testcase classname="0.17.1" name="acp.session.additional-directories"><skipped message="unsupported: this build takes one folder"></skipped></testcase>
    <testcase classname="0.17.1" name="acp.session.history-as-seen"/>
    <testcase classname="0.17.1" name="acp.session.reply-first"/>
    <testcase classname="0.17.1" name="acp.session.title"/>
    <testcase classname="0.17.1" name="acp.session.commands"/>
    <testcase classname="0.17.1" name="acp.session.list"/>
    <testcase classname="0.17.1" name="acp.session.load"/>
    <testcase classname="0.17.1" name="acp.session.resume"/>
    <testcase classname="0.17.1" name="acp.session.resume-keeps-model"/>
    <testcase classname="0.17.1" name="acp.mode.guarded"/>
    <testcase classname="0.17.1" name="acp.thought-level.refused"/>
    <testcase classname="0.17.1" name="acp.mode.set"/>
    <testcase classname="0.17.1" name="acp.mode.unknown"/>
    <testcase classname="0.17.1" name="acp.mode.not-inherited"/>
    <testcase classname="0.17.1" name="acp.mode.from-environment"/>
    <testcase classname="0.17.1" name="acp.mode.follows-plan"/>
    <testcase classname="0.17.1" name="acp.option.mode"/>
    <testcase classname="0.17.1" name="acp.option.model"/>
    <testcase classname="0.17.1" name="acp.option.thought-level"/>
    <testcase classname="0.17.1" name="acp.option.set-model"/>
    <testcase classname="0.17.1" name="acp.session.never-lost"/>
    <testcase classname="0.17.1" name="acp.session.load-unprompted"/>
    <testcase classname="0.17.1" name="acp.session.model-retired"/>
    <testcase classname="0.17.1" name="acp.mode.plan-over-yolo"/>
    <testcase classname="0.17.1" name="acp.mode.plan-kept"/>
    <testcase classname="0.17.1" name="acp.mode.true-after-load"/>
    <testcase classname="0.17.1" name="acp.failure.never-success"/>
    <testcase classname="0.17.1" name="acp.failure.reason"/>
    <testcase classname="0.17.1" name="acp.failure.deepest-cause"/>
    <testcase classname="0.17.1" name="acp.failure.transient"/>
    <testcase classname="0.17.1" name="acp.failure.wait-unit"/>
    <testcase classname="0.17.1" name="acp.failure.bad-key"/>
    <testcase classname="0.17.1" name="acp.failure.data"/>
    <testcase classname="0.17.1" name="acp.failure.retry-after"/>
    <testcase classname="0.17.1" name="acp.failure.not-retried"/>
    <testcase classname="0.17.1" name="acp.failure.session-survives"/>
    <testcase classname="0.17.1" name="acp.failure.retries-shown"/>
    <testcase classname="0.17.1" name="acp.failure.of-goal"/>
    <testcase classname="0.17.1" name="acp.failure.unprompted"/>
    <testcase classname="0.17.1" name="acp.notice.where-offered"/>
    <testcase classname="0.17.1" name="acp.fault.unknown-event"/>
    <testcase classname="0.17.1" name="acp.fault.lose-next-event"/>
    <testcase classname="0.17.1" name="acp.fault.repeat-next-event"/>
    <testcase classname="0.17.1" name="acp.fault.delay-next-event"/>
    <testcase classname="0.17.1" name="acp.fault.lose-turn-end"/>
    <testcase classname="0.17.1" name="acp.fault.junk-line"/>
    <testcase classname="0.17.1" name="acp.fault.huge-frame"/>
    <testcase classname="0.17.1" name="acp.fault.non-object-line"/>
    <testcase classname="0.17.1" name="acp.fault.invalid-utf8"/>
    <testcase classname="0.17.1" name="acp.fault.unknown-request"/>
    <testcase classname="0.17.1" name="acp.fault.unknown-request-refused"/>
    <testcase classname="0.17.1" name="acp.fault.unloaded-session"/>
    <testcase classname="0.17.1" name="acp.crash.reported"/>
    <testcase classname="0.17.1" name="acp.crash.recovers"/>
    <testcase classname="0.17.1" name="acp.stall.bounded"/>
    <testcase classname="0.17.1" name="acp.stall.not-while-moving"/>
    <testcase classname="0.17.1" name="acp.finishes"/>
    <testcase classname="0.17.1" name="acp.rpc.one-reply"/>
    <testcase classname="0.17.1" name="acp.rpc.only-frames"/>
    <testcase classname="0.17.1" name="acp.keys.never-leak"/>
    <testcase classname="0.17.1" name="acp.exit.no-process"/>
    <testcase classname="0.17.1" name="acp.exit.no-files"/>
    <testcase classname="0.17.1" name="acp.zcode.requests-answered"/>
    <testcase classname="0.17.1" name="acp.zcode.stays-up"/>
    <testcase classname="0.17.1" name="acp.zcode.envelope"/>
    <testcase classname="0.17.1" name="acp.schema.valid"/>
    <testcase classname="0.17.1" name="acp.schema.extras-in-meta"/>
    <testcase classname="0.17.1" name="acp.updates.advertised-only"/>
    <testcase classname="0.17.1" name="acp.replay.faithful"/>
    <testcase classname="0.17.1" name="acp.errors.well-formed"/>
    <testcase classname="0.17.1" name="acp.errors.unknown-method"/>
    <testcase classname="0.17.1" name="acp.errors.bad-json"/>
    <testcase classname="0.17.1" name="acp.errors.unknown-session"/>
    <testcase classname="0.17.1" name="acp.steering.injected"/>
    <testcase classname="0.17.1" name="acp.steering.unread"/>
    <testcase classname="0.17.1" name="acp.steering.idle"/>
    <testcase classname="0.17.1" name="acp.ext.session.steer"/>
    <testcase classname="0.17.1" name="acp.ext.session.set-mode"/>
    <testcase classname="0.17.1" name="acp.ext.session.set-model"/>
    <testcase classname="0.17.1" name="acp.ext.session.set-thought-level"/>
    <testcase classname="0.17.1" name="acp.ext.session.fork"/>
    <testcase classname="0.17.1" name="acp.ext.session.goal"/>
    <testcase classname="0.17.1" name="acp.ext.session.cancel-background-task"/>
    <testcase classname="0.17.1" name="acp.ext.session.rewind"/>
    <testcase classname="0.17.1" name="acp.ext.session.rewind-cascade"/>
    <testcase classname="0.17.1" name="acp.ext.session.compact"/>
    <testcase classname="0.17.1" name="acp.ext.prompt.enhance"><skipped message="unsupported: this build has no prompt/enhance"></skipped></testcase>
    <testcase classname="0.17.1" name="acp.ext.prompt.enhance.start"><skipped message="unsupported: this build has no prompt/enhance/start"></skipped></testcase>
    <testcase classname="0.17.1" name="acp.ext.prompt.enhance.cancel"><skipped message="unsupported: this build has no prompt/enhance/cancel"></skipped></testcase>
    <testcase classname="0.17.1" name="acp.ext.workspace.read-state"><skipped message="unsupported: this build has no workspace/readState"></skipped></testcase>
    <testcase classname="0.17.1" name="acp.ext.workspace.generate-text"/>
    <testcase classname="0.17.1" name="acp.ext.workspace.set-default-model"><skipped message="unsupported: this build has no workspace/setDefaultModel"></skipped></testcase>
    <testcase classname="0.17.1" name="acp.ext.workspace.set-default-mode"><skipped message="unsupported: this build has no workspace/setDefaultMode"></skipped></testcase>
    <testcase classname="0.17.1" name="acp.ext.workspace.set-default-thought-level"><skipped message="unsupported: this build has no workspace/setDefaultThoughtLevel"></skipped></testcase>
    <testcase classname="0.17.1" name="acp.ext.workspace.upsert-model-provider"><skipped message="unsupported: this build has no workspace/upsertModelProvider"></skipped></testcase>
    <testcase classname="0.17.1" name="acp.ext.workspace.remove-model-provider"><skipped message="unsupported: this build has no workspace/removeModelProvider"></skipped></testcase>
    <testcase classname="0.17.1" name="acp.ext.session.update-runtime-model-config"><skipped message="unsupported: this build has no session/updateRuntimeModelConfig"></skipped></testcase>
    <testcase classname="0.17.1" name="acp.ext.workspace.update-provider-registry"><skipped message="unsupported: this build has no workspace/updateProviderRegistry"></skipped></testcase>
    <testcase classname="0.17.1" name="acp.session.fork"/>
    <testcase classname="0.17.1" name="acp.ext.compact-waits"/>
    <testcase classname="0.17.1" name="acp.ext.goal-waits"/>
    <testcase classname="0.17.1" name="acp.ext.both-names"/>
    <testcase classname="0.17.1" name="acp.ext.advertised"/>
    <testcase classname="0.17.1" name="acp.ext.says-unsupported"/>
    <testcase classname="0.17.1" name="acp.ext.missing-param"/>
    <testcase classname="0.17.1" name="acp.subagent.asks-late"/>
    <testcase classname="0.17.1" name="acp.subagent.cancelled"/>
    <testcase classname="0.17.1" name="acp.subagent.not-listed"/>
    <testcase classname="0.17.1" name="acp.subagent.nested"/>
    <testcase classname="0.17.1" name="acp.subagent.child-session"/>
    <testcase classname="0.17.1" name="acp.task.start-to-end"/>
    <testcase classname="0.17.1" name="acp.task.stop"/>
    <testcase classname="0.17.1" name="acp.undo.previews"/>
    <testcase classname="0.17.1" name="acp.undo.restores"/>
    <testcase classname="0.17.1" name="acp.undo.names-conflict"/>
    <testcase classname="0.17.1" name="acp.undo.keeps-edits"/>
    <testcase classname="0.17.1" name="acp.retry.runs-again"/>
    <testcase classname="0.17.1" name="acp.retry.asks-first"/>
    <testcase classname="0.17.1" name="acp.retry.replaces"/>
    <testcase classname="0.17.1" name="acp.session.delete"/>
    <testcase classname="0.17.1" name="acp.undo.skips-no-turn"/>
    <testcase classname="0.17.1" name="acp.retry.keeps-mode"/>
    <testcase classname="0.17.1" name="acp.retry.keeps-attachments"/>
    <testcase classname="0.17.1" name="acp.retry.ignores-open-file"/>
    <testcase classname="0.17.1" name="acp.fork.keeps-edits"/>
    <testcase classname="0.17.1" name="acp.rewind.keeps-edits"/>
    <testcase classname="0.17.1" name="acp.command.with-attachment"/>
    <testcase classname="0.17.1" name="acp.command.rename-early"/>
    <testcase classname="0.17.1" name="acp.command.no-model-call"/>
    <testcase classname="0.17.1" name="acp.command.status"/>
    <testcase classname="0.17.1" name="acp.command.usage"/>
    <testcase classname="0.17.1" name="acp.command.mcp"/>
    <testcase classname="0.17.1" name="acp.command.rename"/>
    <testcase classname="0.17.1" name="acp.command.help"/>
    <testcase classname="0.17.1" name="acp.command.misused"/>
    <testcase classname="0.17.1" name="acp.command.users-own-wins"/>
    <testcase classname="0.17.1" name="acp.command.skills"/>
    <testcase classname="0.17.1" name="acp.command.review"/>
    <testcase classname="0.17.1" name="acp.effects.choices"/>
    <testcase classname="0.17.1" name="acp.effects.prompt"/>
    <testcase classname="0.17.1" name="acp.effects.conversation"/>
    <testcase classname="0.17.1" name="acp.effects.summary"/>
    <testcase classname="0.17.1" name="acp.effects.consent"/>
    <testcase classname="0.17.1" name="acp.effects.disk"/>
    <testcase classname="0.17.1" name="acp.effects.tool-results"/>
    <testcase classname="0.17.1" name="acp.effects.model-calls"/>
    <testcase classname="0.17.1" name="acp.effects.turn-told"/>
    <testcase classname="0.17.1" name="acp.effects.session-told"/>
    <testcase classname="0.17.1" name="acp.client.seen-and-given"/>
    <testcase classname="0.17.1" name="acp.client.yes-counts"/>
    <testcase classname="0.17.1" name="acp.client.question-shown"/>
    <testcase classname="0.17.1" name="acp.client.one-line-titles"/>
    <testcase classname="0.17.1" name="acp.client.undo-shown"/>
    <testcase classname="0.17.1" name="acp.client.subagent-seen"/>
    <testcase classname="0.17.1" name="acp.client.own-turn-seen"/>
    <testcase classname="0.17.1" name="acp.client.no-colour-codes"/>
    <testcase classname="0.17.1" name="acp.client.subagent-kind"/>
    <testcase classname="0.17.1" name="acp.client.refusal-explained"/>
    <testcase classname="0.17.1" name="acp.client.error-apart"/>
    <testcase classname="0.17.1" name="acp.client.quiet-stderr"/>
    <testcase classname="0.17.1" name="acp.client.list-readable"/>
    <testcase classname="0.17.1" name="mcp.finishes"/>
    <testcase classname="0.17.1" name="mcp.rpc.one-reply"/>
    <testcase classname="0.17.1" name="mcp.rpc.only-frames"/>
    <testcase classname="0.17.1" name="mcp.keys.never-leak"/>
    <testcase classname="0.17.1" name="mcp.exit.no-process"/>
    <testcase classname="0.17.1" name="mcp.exit.no-files"/>
    <testcase classname="0.17.1" name="mcp.zcode.requests-answered"/>
    <testcase classname="0.17.1" name="mcp.zcode.stays-up"/>
    <testcase classname="0.17.1" name="mcp.zcode.envelope"/>
    <testcase classname="0.17.1" name="mcp.revision.2024-11-05"/>
    <testcase classname="0.17.1" name="mcp.revision.2025-03-26"/>
    <testcase classname="0.17.1" name="mcp.revision.2025-06-18"/>
    <testcase classname="0.17.1" name="mcp.revision.2025-11-25"/>
    <testcase classname="0.17.1" name="mcp.revision.2026-07-28"/>
    <testcase classname="0.17.1" name="mcp.rpc.schema"/>
    <testcase classname="0.17.1" name="mcp.rpc.unknown"/>
    <testcase classname="0.17.1" name="mcp.rpc.bad-line"/>
    <testcase classname="0.17.1" name="mcp.rpc.long-line"/>
    <testcase classname="0.17.1" name="mcp.tools.review-input"/>
    <testcase classname="0.17.1" name="mcp.tools.annotations"/>
    <testcase classname="0.17.1" name="mcp.tools.instructions"/>
    <testcase classname="0.17.1" name="mcp.tools.bad-input"/>
    <testcase classname="0.17.1" name="mcp.tools.capabilities"/>
    <testcase classname="0.17.1" name="mcp.review.text"/>
    <testcase classname="0.17.1" name="mcp.review.structured"/>
    <testcase classname="0.17.1" name="mcp.review.input"/>
    <testcase classname="0.17.1" name="mcp.review.large-input"/>
    <testcase classname="0.17.1" name="mcp.review.language"/>
    <testcase classname="0.17.1" name="mcp.review.missing-file"/>
    <testcase classname="0.17.1" name="mcp.review.model"/>
    <testcase classname="0.17.1" name="mcp.review.no-title"/>
    <testcase classname="0.17.1" name="mcp.git.working-tree"/>
    <testcase classname="0.17.1" name="mcp.git.staged"/>
    <testcase classname="0.17.1" name="mcp.git.range"/>
    <testcase classname="0.17.1" name="mcp.git.no-options"/>
    <testcase classname="0.17.1" name="mcp.read-only.files"/>
    <testcase classname="0.17.1" name="mcp.read-only.mode"/>
    <testcase classname="0.17.1" name="mcp.read-only.tool-list"/>
    <testcase classname="0.17.1" name="mcp.read-only.no-servers"/>
    <testcase classname="0.17.1" name="mcp.read-only.project-config"/>
    <testcase classname="0.17.1" name="mcp.read-only.project-servers"/>
    <testcase classname="0.17.1" name="mcp.read-only.home-folder"/>
    <testcase classname="0.17.1" name="mcp.read-only.trusted-config"/>
    <testcase classname="0.17.1" name="mcp.progress.sent"/>
    <testcase classname="0.17.1" name="mcp.progress.orderly"/>
    <testcase classname="0.17.1" name="mcp.ping.during-call"/>
    <testcase classname="0.17.1" name="mcp.cancel.no-result"/>
    <testcase classname="0.17.1" name="mcp.cancel.stops-work"/>
    <testcase classname="0.17.1" name="mcp.cancel.frees-slot"/>
    <testcase classname="0.17.1" name="mcp.job.result"/>
    <testcase classname="0.17.1" name="mcp.job.cancel"/>
    <testcase classname="0.17.1" name="mcp.failure.reported"/>
    <testcase classname="0.17.1" name="mcp.failure.code"/>
    <testcase classname="0.17.1" name="mcp.failure.recovers"/>
    <testcase classname="0.17.1" name="mcp.retry.rate-limit"/>
    <testcase classname="0.17.1" name="mcp.retry.nothing-else"/>
    <testcase classname="0.17.1" name="mcp.retry.waits"/>
    <testcase classname="0.17.1" name="mcp.lock.exclusive"/>
    <testcase classname="0.17.1" name="mcp.lock.killed-owner"/>
    <testcase classname="0.17.1" name="mcp.task.state"/>
    <testcase classname="0.17.1" name="mcp.task.annotations"/>
    <testcase classname="0.17.1" name="mcp.task.off"/>
    <testcase classname="0.17.1" name="mcp.task.continues"/>
    <testcase classname="0.17.1" name="mcp.task.steers"/>
    <testcase classname="0.17.1" name="mcp.task.from-review"/>
    <testcase classname="0.17.1" name="mcp.task.side-by-side"/>
    <testcase classname="0.17.1" name="mcp.task.cancel"/>
    <testcase classname="0.17.1" name="mcp.task.discard"/>
    <testcase classname="0.17.1" name="mcp.task.survives-kill"/>
    <testcase classname="0.17.1" name="mcp.task.no-second-try"/>
    <testcase classname="0.17.1" name="mcp.task.project-config"/>
    <testcase classname="0.17.1" name="mcp.task.no-repository"/>
    <testcase classname="0.17.1" name="mcp.task.bad-input"/>
    <testcase classname="0.17.1" name="mcp.task.damaged-file"/>
    <testcase classname="0.17.1" name="mcp.task.tree-untouched"/>
    <testcase classname="0.17.1" name="mcp.task.starts-from-tree"/>
    <testcase classname="0.17.1" name="mcp.task.changes"/>
    <testcase classname="0.17.1" name="mcp.task.long-patch"/>
    <testcase classname="0.17.1" name="mcp.task.apply"/>
    <testcase classname="0.17.1" name="mcp.task.conflict"/>
    <testcase classname="0.17.1" name="mcp.task.in-place"/>
    <testcase classname="0.17.1" name="mcp.task.commands-ask"/>
    <testcase classname="0.17.1" name="mcp.task.waiting"/>
    <testcase classname="0.17.1" name="mcp.task.elicitation"/>
    <testcase classname="0.17.1" name="mcp.task.outside-write"/>
    <testcase classname="0.17.1" name="mcp.task.question"/>
    <testcase classname="0.17.1" name="mcp.task.refused"/>
    <testcase classname="0.17.1" name="mcp.task.yolo"/>
    <testcase classname="0.17.1" name="mcp.task.read"/>
    <testcase classname="0.17.1" name="mcp.task.hook-input"/>
    <testcase classname="0.17.1" name="mcp.task.folder"/>
    <testcase classname="0.17.1" name="mcp.task.check"/>
    <testcase classname="0.17.1" name="mcp.task.check-rounds"/>
    <testcase classname="0.17.1" name="mcp.task.one-approval"/>
    <testcase classname="0.17.1" name="mcp.task.allow-list"/>
    <testcase classname="0.17.1" name="mcp.task.dismissed-form"/>
    <testcase classname="0.17.1" name="mcp.task.conflict-resolved"/>
    <testcase classname="0.17.1" name="mcp.task.no-marker"/>
    <testcase classname="0.17.1" name="mcp.task.running-state"/>
    <testcase classname="0.17.1" name="mcp.task.only-allowed"/>
    <testcase classname="0.17.1" name="zcode.finishes"/>
    <testcase classname="0.17.1" name="zcode.stays-up"/>
    <testcase classname="0.17.1" name="zcode.envelope.frames"/>
    <testcase classname="0.17.1" name="zcode.envelope.one-reply"/>
    <testcase classname="0.17.1" name="zcode.envelope.parse-error"/>
    <testcase classname="0.17.1" name="zcode.envelope.no-jsonrpc"/>
    <testcase classname="0.17.1" name="zcode.envelope.unknown-method"/>
    <testcase classname="0.17.1" name="zcode.envelope.strict-params"/>
    <testcase classname="0.17.1" name="zcode.session.create"/>
    <testcase classname="0.17.1" name="zcode.session.unknown"/>
    <testcase classname="0.17.1" name="zcode.session.list"/>
    <testcase classname="0.17.1" name="zcode.turn.history"/>
    <testcase classname="0.17.1" name="zcode.turn.lock"/>
    <testcase classname="0.17.1" name="zcode.events.pushed"/>
    <testcase classname="0.17.1" name="zcode.events.deltas"/>
    <testcase classname="0.17.1" name="zcode.events.turn"/>
    <testcase classname="0.17.1" name="zcode.events.usage"/>
    <testcase classname="0.17.1" name="zcode.events.tool"/>
    <testcase classname="0.17.1" name="zcode.events.failure"/>
    <testcase classname="0.17.1" name="zcode.permission.allow"/>
    <testcase classname="0.17.1" name="zcode.permission.deny"/>
    <testcase classname="0.17.1" name="zcode.question"/>
    <testcase classname="0.17.1" name="zcode.stop.method"/>
    <testcase classname="0.17.1" name="zcode.stop.command"/>
    <testcase classname="0.17.1" name="zcode.steer"/>
    <testcase classname="0.17.1" name="zcode.permission.edit"/>
    <testcase classname="0.17.1" name="zcode.permission.write"/>
    <testcase classname="0.17.1" name="zcode.permission.bash"/>
    <testcase classname="0.17.1" name="zcode.permission.fetch"/>
    <testcase classname="0.17.1" name="zcode.permission.mcp"/>
    <testcase classname="0.17.1" name="zcode.permission.always"/>
    <testcase classname="0.17.1" name="zcode.permission.plan"/>
    <testcase classname="0.17.1" name="zcode.permission.plan-approval"/>
    <testcase classname="0.17.1" name="zcode.permission.allowlist"/>
    <testcase classname="0.17.1" name="zcode.method.attachments"/>
    <testcase classname="0.17.1" name="zcode.method.read-limit"/>
    <testcase classname="0.17.1" name="zcode.method.set-mode"/>
    <testcase classname="0.17.1" name="zcode.method.set-model"/>
    <testcase classname="0.17.1" name="zcode.method.set-thought-level"/>
    <testcase classname="0.17.1" name="zcode.method.fork"/>
    <testcase classname="0.17.1" name="zcode.method.generate-text"/>
    <testcase classname="0.17.1" name="zcode.method.goal"/>
    <testcase classname="0.17.1" name="zcode.method.compact"/>
    <testcase classname="0.17.1" name="zcode.method.cancel-background-task"/>
    <testcase classname="0.17.1" name="zcode.method.usage"/>
    <testcase classname="0.17.1" name="zcode.method.capabilities"/>
    <testcase classname="0.17.1" name="zcode.method.mcp-list"/>
    <testcase classname="0.17.1" name="zcode.method.skills"/>
    <testcase classname="0.17.1" name="zcode.method.list"/>
    <testcase classname="0.17.1" name="zcode.method.close"/>
    <testcase classname="0.17.1" name="zcode.method.resume"/>
    <testcase classname="0.17.1" name="zcode.turn.recovers"/>
    <testcase classname="0.17.1" name="zcode.subagent.cancel"/>
    <testcase classname="0.17.1" name="zcode.permission.denylist.create"/>
    <testcase classname="0.17.1" name="zcode.permission.denylist.resume"/>
    <testcase classname="0.17.1" name="zcode.permission.allowlist.resume"/>
    <testcase classname="0.17.1" name="zcode.method.create-id"><skipped message="unsupported: it takes no `sessionId`"></skipped></testcase>
    <testcase classname="0.17.1" name="zcode.method.create-untitled"/>
    <testcase classname="0.17.1" name="zcode.method.create-directories"><skipped message="unsupported: it takes no `additionalDirectories`"></skipped></testcase>
    <testcase classname="0.17.1" name="zcode.method.goal-objective"/>
    <testcase classname="0.17.1" name="zcode.needs.params"><skipped message="unsupported: it lacks the param `additionalDirectories` of `session/create`"></skipped></testcase>
    <testcase classname="0.17.1" name="zcode.needs.fields.turns"/>
    <testcase classname="0.17.1" name="zcode.needs.fields.sessions"/>
    <testcase classname="0.17.1" name="zcode.needs.fields.long-turns"/>
    <testcase classname="0.17.1" name="zcode.needs.fields.v4"/>
    <testcase classname="0.17.1" name="zcode.v4.accepted"/>
    <testcase classname="0.17.1" name="zcode.v4.frames"/>
    <testcase classname="0.17.1" name="zcode.v4.rows-range"/>
    <testcase classname="0.17.1" name="zcode.v4.duplicate"/>
    <testcase classname="0.17.1" name="zcode.v4.stale"/>
    <testcase classname="0.17.1" name="zcode.v4.permission"/>
    <testcase classname="0.17.1" name="zcode.v4.steer"/>
    <testcase classname="0.17.1" name="zcode.v4.rewind.files"/>
    <testcase classname="0.17.1" name="zcode.v4.rewind.keeps-edits"/>
    <testcase classname="0.17.1" name="zcode.v4.edit-and-retry"/>
    <testcase classname="0.17.1" name="zcode.v4.edit-settings"/>
    <testcase classname="0.17.1" name="zcode.v4.fork"/>
    <testcase classname="0.17.1" name="zcode.v4.rename"/>
    <testcase classname="0.17.1" name="zcode.v4.delete"/>
    <testcase classname="0.17.1" name="zcode.headless.json"/>
    <testcase classname="0.17.1" name="zcode.headless.stream"/>
    <testcase classname="0.17.1" name="zcode.headless.denies"/>
    <testcase classname="0.17.1" name="zcode.headless.failure"/>
    <testcase classname="0.17.1" name="zcode.headless.resume"/>
  </testsuite>
  <testsuite name="0.18.0" tests="419" failures="0" errors="0" skipped="11">
    <testcase classname="0.18.0" name="acp.startup.warnings-shown"/>
    <testcase classname="0.18.0" name="acp.initialize.version"/>
    <testcase classname="0.18.0" name="acp.initialize.auth-method"/>
    <testcase classname="0.18.0" name="acp.setup.no-zcode"/>
    <testcase classname="0.18.0" name="acp.setup.no-provider"/>
    <testcase classname="0.18.0" name="acp.provider.environment"/>
    <testcase classname="0.18.0" name="acp.provider.saved"/>
    <testcase classname="0.18.0" name="acp.provider.stale-url"/>
    <testcase classname="0.18.0" name="acp.provider.files"/>
    <testcase classname="0.18.0" name="acp.text.exact"/>
    <testcase classname="0.18.0" name="acp.text.thoughts"/>
    <testcase classname="0.18.0" name="acp.text.streams"/>
    <testcase classname="0.18.0" name="acp.turn.ends"/>
    <testcase classname="0.18.0" name="acp.turn.back-to-back"/>
    <testcase classname="0.18.0" name="acp.turn.nothing-after"/>
    <testcase classname="0.18.0" name="acp.turn.unasked"/>
    <testcase classname="0.18.0" name="acp.sessions.never-cross"/>
    <testcase classname="0.18.0" name="acp.sessions.side-by-side"/>
    <testcase classname="0.18.0" name="acp.turn.outlasts-compaction"/>
    <testcase classname="0.18.0" name="acp.turn.outlasts-overflow"/>
    <testcase classname="0.18.0" name="acp.turn.outlasts-output-limit"/>
    <testcase classname="0.18.0" name="acp.turn.outlasts-broken-stream"/>
    <testcase classname="0.18.0" name="acp.turn.outlasts-stop-hook"/>
    <testcase classname="0.18.0" name="acp.text.streams-after-pause"/>
    <testcase classname="0.18.0" name="acp.text.discarded"/>
    <testcase classname="0.18.0" name="acp.tools.exit-code"/>
    <testcase classname="0.18.0" name="acp.tools.lifecycle"/>
    <testcase classname="0.18.0" name="acp.tools.announced-once"/>
    <testcase classname="0.18.0" name="acp.tools.true-state"/>
    <testcase classname="0.18.0" name="acp.tools.kind"/>
    <testcase classname="0.18.0" name="acp.tools.described"/>
    <testcase classname="0.18.0" name="acp.tools.absolute-paths"/>
    <testcase classname="0.18.0" name="acp.tools.diffs"/>
    <testcase classname="0.18.0" name="acp.tools.diffs-unasked"/>
    <testcase classname="0.18.0" name="acp.tools.output"/>
    <testcase classname="0.18.0" name="acp.tools.live-output"/>
    <testcase classname="0.18.0" name="acp.tools.terminal"/>
    <testcase classname="0.18.0" name="acp.permission.explicit-allow"/>
    <testcase classname="0.18.0" name="acp.permission.announced"/>
    <testcase classname="0.18.0" name="acp.permission.pending"/>
    <testcase classname="0.18.0" name="acp.permission.by-default"/>
    <testcase classname="0.18.0" name="acp.permission.allow"/>
    <testcase classname="0.18.0" name="acp.permission.reject"/>
    <testcase classname="0.18.0" name="acp.permission.unknown-option"/>
    <testcase classname="0.18.0" name="acp.permission.cancelled"/>
    <testcase classname="0.18.0" name="acp.question.as-permission"/>
    <testcase classname="0.18.0" name="acp.question.as-elicitation"/>
    <testcase classname="0.18.0" name="acp.plan-approval.as-permission"/>
    <testcase classname="0.18.0" name="acp.plan-approval.as-elicitation"/>
    <testcase classname="0.18.0" name="acp.approval.hook-input"/>
    <testcase classname="0.18.0" name="acp.approval.unaltered"/>
    <testcase classname="0.18.0" name="acp.approval.folder"/>
    <testcase classname="0.18.0" name="acp.plan.entries"/>
    <testcase classname="0.18.0" name="acp.usage.context-fill"/>
    <testcase classname="0.18.0" name="acp.usage.turn-total"/>
    <testcase classname="0.18.0" name="acp.usage.after-compaction"/>
    <testcase classname="0.18.0" name="acp.compaction.told"/>
    <testcase classname="0.18.0" name="acp.auth.status"/>
    <testcase classname="0.18.0" name="acp.auth.logout"/>
    <testcase classname="0.18.0" name="acp.title.set"/>
    <testcase classname="0.18.0" name="acp.title.refused"/>
    <testcase classname="0.18.0" name="acp.cancel.stop-reason"/>
    <testcase classname="0.18.0" name="acp.cancel.stops-work"/>
    <testcase classname="0.18.0" name="acp.cancel.ignored-stop"/>
    <testcase classname="0.18.0" name="acp.cancel.next-prompt"/>
    <testcase classname="0.18.0" name="acp.cancel.by-close"/>
    <testcase classname="0.18.0" name="acp.prompt.links"/>
    <testcase classname="0.18.0" name="acp.prompt.embedded"/>
    <testcase classname="0.18.0" name="acp.prompt.image"/>
    <testcase classname="0.18.0" name="acp.prompt.nothing-dropped"/>
    <testcase classname="0.18.0" name="acp.prompt.not-a-command"/>
    <testcase classname="0.18.0" name="acp.prompt.empty"/>
    <testcase classname="0.18.0" name="acp.prompt.mcp-servers"/>
    <testcase classname="0.18.0" name="acp.session.servers-added"/>
    <testcase classname="0.18.0" name="acp.session.additional-directories"/>
    <testcase classname="0.18.0" name="acp.session.history-as-seen"/>
    <testcase classname="0.18.0" name="acp.session.reply-first"/>
    <testcase classname="0.18.0" name="acp.session.title"/>
    <testcase classname="0.18.0" name="acp.session.commands"/>
    <testcase classname="0.18.0" name="acp.session.list"/>
    <testcase classname="0.18.0" name="acp.session.load"/>
    <testcase classname="0.18.0" name="acp.session.resume"/>
    <testcase classname="0.18.0" name="acp.session.resume-keeps-model"/>
    <testcase classname="0.18.0" name="acp.mode.guarded"/>
    <testcase classname="0.18.0" name="acp.thought-level.refused"/>
    <testcase classname="0.18.0" name="acp.mode.set"/>
    <testcase classname="0.18.0" name="acp.mode.unknown"/>
    <testcase classname="0.18.0" name="acp.mode.not-inherited"/>
    <testcase classname="0.18.0" name="acp.mode.from-environment"/>
    <testcase classname="0.18.0" name="acp.mode.follows-plan"/>
    <testcase classname="0.18.0" name="acp.option.mode"/>
    <testcase classname="0.18.0" name="acp.option.model"/>
    <testcase classname="0.18.0" name="acp.option.thought-level"/>
    <testcase classname="0.18.0" name="acp.option.set-model"/>
    <testcase classname="0.18.0" name="acp.session.never-lost"/>
    <testcase classname="0.18.0" name="acp.session.load-unprompted"/>
    <testcase classname="0.18.0" name="acp.session.model-retired"/>
    <testcase classname="0.18.0" name="acp.mode.plan-over-yolo"/>
    <testcase classname="0.18.0" name="acp.mode.plan-kept"/>
    <testcase classname="0.18.0" name="acp.mode.true-after-load"/>
    <testcase classname="0.18.0" name="acp.failure.never-success"/>
    <testcase classname="0.18.0" name="acp.failure.reason"/>
    <testcase classname="0.18.0" name="acp.failure.deepest-cause"/>
    <testcase classname="0.18.0" name="acp.failure.transient"/>
    <testcase classname="0.18.0" name="acp.failure.wait-unit"/>
    <testcase classname="0.18.0" name="acp.failure.bad-key"/>
    <testcase classname="0.18.0" name="acp.failure.data"/>
    <testcase classname="0.18.0" name="acp.failure.retry-after"/>
    <testcase classname="0.18.0" name="acp.failure.not-retried"/>
    <testcase classname="0.18.0" name="acp.failure.session-survives"/>
    <testcase classname="0.18.0" name="acp.failure.retries-shown"/>
    <testcase classname="0.18.0" name="acp.failure.of-goal"/>
    <testcase classname="0.18.0" name="acp.failure.unprompted"/>
    <testcase classname="0.18.0" name="acp.notice.where-offered"/>
    <testcase classname="0.18.0" name="acp.fault.unknown-event"/>
    <testcase classname="0.18.0" name="acp.fault.lose-next-event"/>
    <testcase classname="0.18.0" name="acp.fault.repeat-next-event"/>
    <testcase classname="0.18.0" name="acp.fault.delay-next-event"/>
    <testcase classname="0.18.0" name="acp.fault.lose-turn-end"/>
    <testcase classname="0.18.0" name="acp.fault.junk-line"/>
    <testcase classname="0.18.0" name="acp.fault.huge-frame"/>
    <testcase classname="0.18.0" name="acp.fault.non-object-line"/>
    <testcase classname="0.18.0" name="acp.fault.invalid-utf8"/>
    <testcase classname="0.18.0" name="acp.fault.unknown-request"/>
    <testcase classname="0.18.0" name="acp.fault.unknown-request-refused"/>
    <testcase classname="0.18.0" name="acp.fault.unloaded-session"/>
    <testcase classname="0.18.0" name="acp.crash.reported"/>
    <testcase classname="0.18.0" name="acp.crash.recovers"/>
    <testcase classname="0.18.0" name="acp.stall.bounded"/>
    <testcase classname="0.18.0" name="acp.stall.not-while-moving"/>
    <testcase classname="0.18.0" name="acp.finishes"/>
    <testcase classname="0.18.0" name="acp.rpc.one-reply"/>
    <testcase classname="0.18.0" name="acp.rpc.only-frames"/>
    <testcase classname="0.18.0" name="acp.keys.never-leak"/>
    <testcase classname="0.18.0" name="acp.exit.no-process"/>
    <testcase classname="0.18.0" name="acp.exit.no-files"/>
    <testcase classname="0.18.0" name="acp.zcode.requests-answered"/>
    <testcase classname="0.18.0" name="acp.zcode.stays-up"/>
    <testcase classname="0.18.0" name="acp.zcode.envelope"/>
    <testcase classname="0.18.0" name="acp.schema.valid"/>
    <testcase classname="0.18.0" name="acp.schema.extras-in-meta"/>
    <testcase classname="0.18.0" name="acp.updates.advertised-only"/>
    <testcase classname="0.18.0" name="acp.replay.faithful"/>
    <testcase classname="0.18.0" name="acp.errors.well-formed"/>
    <testcase classname="0.18.0" name="acp.errors.unknown-method"/>
    <testcase classname="0.18.0" name="acp.errors.bad-json"/>
    <testcase classname="0.18.0" name="acp.errors.unknown-session"/>
    <testcase classname="0.18.0" name="acp.steering.injected"/>
    <testcase classname="0.18.0" name="acp.steering.unread"/>
    <testcase classname="0.18.0" name="acp.steering.idle"/>
    <testcase classname="0.18.0" name="acp.ext.session.steer"/>
    <testcase classname="0.18.0" name="acp.ext.session.set-mode"/>
    <testcase classname="0.18.0" name="acp.ext.session.set-model"/>
    <testcase classname="0.18.0" name="acp.ext.session.set-thought-level"/>
    <testcase classname="0.18.0" name="acp.ext.session.fork"/>
    <testcase classname="0.18.0" name="acp.ext.session.goal"/>
    <testcase classname="0.18.0" name="acp.ext.session.cancel-background-task"/>
    <testcase classname="0.18.0" name="acp.ext.session.rewind"/>
    <testcase classname="0.18.0" name="acp.ext.session.rewind-cascade"/>
    <testcase classname="0.18.0" name="acp.ext.session.compact"/>
    <testcase classname="0.18.0" name="acp.ext.prompt.enhance"><skipped message="unsupported: this build has no prompt/enhance"></skipped></testcase>
    <testcase classname="0.18.0" name="acp.ext.prompt.enhance.start"><skipped message="unsupported: this build has no prompt/enhance/start"></skipped></testcase>
    <testcase classname="0.18.0" name="acp.ext.prompt.enhance.cancel"><skipped message="unsupported: this build has no prompt/enhance/cancel"></skipped></testcase>
    <testcase classname="0.18.0" name="acp.ext.workspace.read-state"><skipped message="unsupported: this build has no workspace/readState"></skipped></testcase>
    <testcase classname="0.18.0" name="acp.ext.workspace.generate-text"/>
    <testcase classname="0.18.0" name="acp.ext.workspace.set-default-model"><skipped message="unsupported: this build has no workspace/setDefaultModel"></skipped></testcase>
    <testcase classname="0.18.0" name="acp.ext.workspace.set-default-mode"><skipped message="unsupported: this build has no workspace/setDefaultMode"></skipped></testcase>
    <testcase classname="0.18.0" name="acp.ext.workspace.set-default-thought-level"><skipped message="unsupported: this build has no workspace/setDefaultThoughtLevel"></skipped></testcase>
    <testcase classname="0.18.0" name="acp.ext.workspace.upsert-model-provider"><skipped message="unsupported: this build has no workspace/upsertModelProvider"></skipped></testcase>
    <testcase classname="0.18.0" name="acp.ext.workspace.remove-model-provider"><skipped message="unsupported: this build has no workspace/removeModelProvider"></skipped></testcase>
    <testcase classname="0.18.0" name="acp.ext.session.update-runtime-model-config"><skipped message="unsupported: this build has no session/updateRuntimeModelConfig"></skipped></testcase>
    <testcase classname="0.18.0" name="acp.ext.workspace.update-provider-registry"><skipped message="unsupported: this build has no workspace/updateProviderRegistry"></skipped></testcase>
    <testcase classname="0.18.0" name="acp.session.fork"/>
    <testcase classname="0.18.0" name="acp.ext.compact-waits"/>
    <testcase classname="0.18.0" name="acp.ext.goal-waits"/>
    <testcase classname="0.18.0" name="acp.ext.both-names"/>
    <testcase classname="0.18.0" name="acp.ext.advertised"/>
    <testcase classname="0.18.0" name="acp.ext.says-unsupported"/>
    <testcase classname="0.18.0" name="acp.ext.missing-param"/>
    <testcase classname="0.18.0" name="acp.subagent.asks-late"/>
    <testcase classname="0.18.0" name="acp.subagent.cancelled"/>
    <testcase classname="0.18.0" name="acp.subagent.not-listed"/>
    <testcase classname="0.18.0" name="acp.subagent.nested"/>
    <testcase classname="0.18.0" name="acp.subagent.child-session"/>
    <testcase classname="0.18.0" name="acp.task.start-to-end"/>
    <testcase classname="0.18.0" name="acp.task.stop"/>
    <testcase classname="0.18.0" name="acp.undo.previews"/>
    <testcase classname="0.18.0" name="acp.undo.restores"/>
    <testcase classname="0.18.0" name="acp.undo.names-conflict"/>
    <testcase classname="0.18.0" name="acp.undo.keeps-edits"/>
    <testcase classname="0.18.0" name="acp.retry.runs-again"/>
    <testcase classname="0.18.0" name="acp.retry.asks-first"/>
    <testcase classname="0.18.0" name="acp.retry.replaces"/>
    <testcase classname="0.18.0" name="acp.session.delete"/>
    <testcase classname="0.18.0" name="acp.undo.skips-no-turn"/>
    <testcase classname="0.18.0" name="acp.retry.keeps-mode"/>
    <testcase classname="0.18.0" name="acp.retry.keeps-attachments"/>
    <testcase classname="0.18.0" name="acp.retry.ignores-open-file"/>
    <testcase classname="0.18.0" name="acp.fork.keeps-edits"/>
    <testcase classname="0.18.0" name="acp.rewind.keeps-edits"/>
    <testcase classname="0.18.0" name="acp.command.with-attachment"/>
    <testcase classname="0.18.0" name="acp.command.rename-early"/>
    <testcase classname="0.18.0" name="acp.command.no-model-call"/>
    <testcase classname="0.18.0" name="acp.command.status"/>
    <testcase classname="0.18.0" name="acp.command.usage"/>
    <testcase classname="0.18.0" name="acp.command.mcp"/>
    <testcase classname="0.18.0" name="acp.command.rename"/>
    <testcase classname="0.18.0" name="acp.command.help"/>
    <testcase classname="0.18.0" name="acp.command.misused"/>
    <testcase classname="0.18.0" name="acp.command.users-own-wins"/>
    <testcase classname="0.18.0" name="acp.command.skills"/>
    <testcase classname="0.18.0" name="acp.command.review"/>
    <testcase classname="0.18.0" name="acp.effects.choices"/>
    <testcase classname="0.18.0" name="acp.effects.prompt"/>
    <testcase classname="0.18.0" name="acp.effects.conversation"/>
    <testcase classname="0.18.0" name="acp.effects.summary"/>
    <testcase classname="0.18.0" name="acp.effects.consent"/>
    <testcase classname="0.18.0" name="acp.effects.disk"/>
    <testcase classname="0.18.0" name="acp.effects.tool-results"/>
    <testcase classname="0.18.0" name="acp.effects.model-calls"/>
    <testcase classname="0.18.0" name="acp.effects.turn-told"/>
    <testcase classname="0.18.0" name="acp.effects.session-told"/>
    <testcase classname="0.18.0" name="acp.client.seen-and-given"/>
    <testcase classname="0.18.0" name="acp.client.yes-counts"/>
    <testcase classname="0.18.0" name="acp.client.question-shown"/>
    <testcase classname="0.18.0" name="acp.client.one-line-titles"/>
    <testcase classname="0.18.0" name="acp.client.undo-shown"/>
    <testcase classname="0.18.0" name="acp.client.subagent-seen"/>
    <testcase classname="0.18.0" name="acp.client.own-turn-seen"/>
    <testcase classname="0.18.0" name="acp.client.no-colour-codes"/>
    <testcase classname="0.18.0" name="acp.client.subagent-kind"/>
    <testcase classname="0.18.0" name="acp.client.refusal-explained"/>
    <testcase classname="0.18.0" name="acp.client.error-apart"/>
    <testcase classname="0.18.0" name="acp.client.quiet-stderr"/>
    <testcase classname="0.18.0" name="acp.client.list-readable"/>
    <testcase classname="0.18.0" name="mcp.finishes"/>
    <testcase classname="0.18.0" name="mcp.rpc.one-reply"/>
    <testcase classname="0.18.0" name="mcp.rpc.only-frames"/>
    <testcase classname="0.18.0" name="mcp.keys.never-leak"/>
    <testcase classname="0.18.0" name="mcp.exit.no-process"/>
    <testcase classname="0.18.0" name="mcp.exit.no-files"/>
    <testcase classname="0.18.0" name="mcp.zcode.requests-answered"/>
    <testcase classname="0.18.0" name="mcp.zcode.stays-up"/>
    <testcase classname="0.18.0" name="mcp.zcode.envelope"/>
    <testcase classname="0.18.0" name="mcp.revision.2024-11-05"/>
    <testcase classname="0.18.0" name="mcp.revision.2025-03-26"/>
    <testcase classname="0.18.0" name="mcp.revision.2025-06-18"/>
    <testcase classname="0.18.0" name="mcp.revision.2025-11-25"/>
    <testcase classname="0.18.0" name="mcp.revision.2026-07-28"/>
    <testcase classname="0.18.0" name="mcp.rpc.schema"/>
    <testcase classname="0.18.0" name="mcp.rpc.unknown"/>
    <testcase classname="0.18.0" name="mcp.rpc.bad-line"/>
    <testcase classname="0.18.0" name="mcp.rpc.long-line"/>
    <testcase classname="0.18.0" name="mcp.tools.review-input"/>
    <testcase classname="0.18.0" name="mcp.tools.annotations"/>
    <testcase classname="0.18.0" name="mcp.tools.instructions"/>
    <testcase classname="0.18.0" name="mcp.tools.bad-input"/>
    <testcase classname="0.18.0" name="mcp.tools.capabilities"/>
    <testcase classname="0.18.0" name="mcp.review.text"/>
    <testcase classname="0.18.0" name="mcp.review.structured"/>
    <testcase classname="0.18.0" name="mcp.review.input"/>
    <testcase classname="0.18.0" name="mcp.review.large-input"/>
    <testcase classname="0.18.0" name="mcp.review.language"/>
    <testcase classname="0.18.0" name="mcp.review.missing-file"/>
    <testcase classname="0.18.0" name="mcp.review.model"/>
    <testcase classname="0.18.0" name="mcp.review.no-title"/>
    <testcase classname="0.18.0" name="mcp.git.working-tree"/>
    <testcase classname="0.18.0" name="mcp.git.staged"/>
    <testcase classname="0.18.0" name="mcp.git.range"/>
    <testcase classname="0.18.0" name="mcp.git.no-options"/>
    <testcase classname="0.18.0" name="mcp.read-only.files"/>
    <testcase classname="0.18.0" name="mcp.read-only.mode"/>
    <testcase classname="0.18.0" name="mcp.read-only.tool-list"/>
    <testcase classname="0.18.0" name="mcp.read-only.no-servers"/>
    <testcase classname="0.18.0" name="mcp.read-only.project-config"/>
    <testcase classname="0.18.0" name="mcp.read-only.project-servers"/>
    <testcase classname="0.18.0" name="mcp.read-only.home-folder"/>
    <testcase classname="0.18.0" name="mcp.read-only.trusted-config"/>
    <testcase classname="0.18.0" name="mcp.progress.sent"/>
    <testcase classname="0.18.0" name="mcp.progress.orderly"/>
    <testcase classname="0.18.0" name="mcp.ping.during-call"/>
    <testcase classname="0.18.0" name="mcp.cancel.no-result"/>
    <testcase classname="0.18.0" name="mcp.cancel.stops-work"/>
    <testcase classname="0.18.0" name="mcp.cancel.frees-slot"/>
    <testcase classname="0.18.0" name="mcp.job.result"/>
    <testcase classname="0.18.0" name="mcp.job.cancel"/>
    <testcase classname="0.18.0" name="mcp.failure.reported"/>
    <testcase classname="0.18.0" name="mcp.failure.code"/>
    <testcase classname="0.18.0" name="mcp.failure.recovers"/>
    <testcase classname="0.18.0" name="mcp.retry.rate-limit"/>
    <testcase classname="0.18.0" name="mcp.retry.nothing-else"/>
    <testcase classname="0.18.0" name="mcp.retry.waits"/>
    <testcase classname="0.18.0" name="mcp.lock.exclusive"/>
    <testcase classname="0.18.0" name="mcp.lock.killed-owner"/>
    <testcase classname="0.18.0" name="mcp.task.state"/>
    <testcase classname="0.18.0" name="mcp.task.annotations"/>
    <testcase classname="0.18.0" name="mcp.task.off"/>
    <testcase classname="0.18.0" name="mcp.task.continues"/>
    <testcase classname="0.18.0" name="mcp.task.steers"/>
    <testcase classname="0.18.0" name="mcp.task.from-review"/>
    <testcase classname="0.18.0" name="mcp.task.side-by-side"/>
    <testcase classname="0.18.0" name="mcp.task.cancel"/>
    <testcase classname="0.18.0" name="mcp.task.discard"/>
    <testcase classname="0.18.0" name="mcp.task.survives-kill"/>
    <testcase classname="0.18.0" name="mcp.task.no-second-try"/>
    <testcase classname="0.18.0" name="mcp.task.project-config"/>
    <testcase classname="0.18.0" name="mcp.task.no-repository"/>
    <testcase classname="0.18.0" name="mcp.task.bad-input"/>
    <testcase classname="0.18.0" name="mcp.task.damaged-file"/>
    <testcase classname="0.18.0" name="mcp.task.tree-untouched"/>
    <testcase classname="0.18.0" name="mcp.task.starts-from-tree"/>
    <testcase classname="0.18.0" name="mcp.task.changes"/>
    <testcase classname="0.18.0" name="mcp.task.long-patch"/>
    <testcase classname="0.18.0" name="mcp.task.apply"/>
    <testcase classname="0.18.0" name="mcp.task.conflict"/>
    <testcase classname="0.18.0" name="mcp.task.in-place"/>
    <testcase classname="0.18.0" name="mcp.task.commands-ask"/>
    <testcase classname="0.18.0" name="mcp.task.waiting"/>
    <testcase classname="0.18.0" name="mcp.task.elicitation"/>
    <testcase classname="0.18.0" name="mcp.task.outside-write"/>
    <testcase classname="0.18.0" name="mcp.task.question"/>
    <testcase classname="0.18.0" name="mcp.task.refused"/>
    <testcase classname="0.18.0" name="mcp.task.yolo"/>
    <testcase classname="0.18.0" name="mcp.task.read"/>
    <testcase classname="0.18.0" name="mcp.task.hook-input"/>
    <testcase classname="0.18.0" name="mcp.task.folder"/>
    <testcase classname="0.18.0" name="mcp.task.check"/>
    <testcase classname="0.18.0" name="mcp.task.check-rounds"/>
    <testcase classname="0.18.0" name="mcp.task.one-approval"/>
    <testcase classname="0.18.0" name="mcp.task.allow-list"/>
    <testcase classname="0.18.0" name="mcp.task.dismissed-form"/>
    <testcase classname="0.18.0" name="mcp.task.conflict-resolved"/>
    <testcase classname="0.18.0" name="mcp.task.no-marker"/>
    <testcase classname="0.18.0" name="mcp.task.running-state"/>
    <testcase classname="0.18.0" name="mcp.task.only-allowed"/>
    <testcase classname="0.18.0" name="zcode.finishes"/>
    <testcase classname="0.18.0" name="zcode.stays-up"/>
    <testcase classname="0.18.0" name="zcode.envelope.frames"/>
    <testcase classname="0.18.0" name="zcode.envelope.one-reply"/>
    <testcase classname="0.18.0" name="zcode.envelope.parse-error"/>
    <testcase classname="0.18.0" name="zcode.envelope.no-jsonrpc"/>
    <testcase classname="0.18.0" name="zcode.envelope.unknown-method"/>
    <testcase classname="0.18.0" name="zcode.envelope.strict-params"/>
    <testcase classname="0.18.0" name="zcode.session.create"/>
    <testcase classname="0.18.0" name="zcode.session.unknown"/>
    <testcase classname="0.18.0" name="zcode.session.list"/>
    <testcase classname="0.18.0" name="zcode.turn.history"/>
    <testcase classname="0.18.0" name="zcode.turn.lock"/>
    <testcase classname="0.18.0" name="zcode.events.pushed"/>
    <testcase classname="0.18.0" name="zcode.events.deltas"/>
    <testcase classname="0.18.0" name="zcode.events.turn"/>
    <testcase classname="0.18.0" name="zcode.events.usage"/>
    <testcase classname="0.18.0" name="zcode.events.tool"/>
    <testcase classname="0.18.0" name="zcode.events.failure"/>
    <testcase classname="0.18.0" name="zcode.permission.allow"/>
    <testcase classname="0.18.0" name="zcode.permission.deny"/>
    <testcase classname="0.18.0" name="zcode.question"/>
    <testcase classname="0.18.0" name="zcode.stop.method"/>
    <testcase classname="0.18.0" name="zcode.stop.command"/>
    <testcase classname="0.18.0" name="zcode.steer"/>
    <testcase classname="0.18.0" name="zcode.permission.edit"/>
    <testcase classname="0.18.0" name="zcode.permission.write"/>
    <testcase classname="0.18.0" name="zcode.permission.bash"/>
    <testcase classname="0.18.0" name="zcode.permission.fetch"/>
    <testcase classname="0.18.0" name="zcode.permission.mcp"/>
    <testcase classname="0.18.0" name="zcode.permission.always"/>
    <testcase classname="0.18.0" name="zcode.permission.plan"/>
    <testcase classname="0.18.0" name="zcode.permission.plan-approval"/>
    <testcase classname="0.18.0" name="zcode.permission.allowlist"/>
    <testcase classname="0.18.0" name="zcode.method.attachments"/>
    <testcase classname="0.18.0" name="zcode.method.read-limit"/>
    <testcase classname="0.18.0" name="zcode.method.set-mode"/>
    <testcase classname="0.18.0" name="zcode.method.set-model"/>
    <testcase classname="0.18.0" name="zcode.method.set-thought-level"/>
    <testcase classname="0.18.0" name="zcode.method.fork"/>
    <testcase classname="0.18.0" name="zcode.method.generate-text"/>
    <testcase classname="0.18.0" name="zcode.method.goal"/>
    <testcase classname="0.18.0" name="zcode.method.compact"/>
    <testcase classname="0.18.0" name="zcode.method.cancel-background-task"/>
    <testcase classname="0.18.0" name="zcode.method.usage"/>
    <testcase classname="0.18.0" name="zcode.method.capabilities"/>
    <testcase classname="0.18.0" name="zcode.method.mcp-list"/>
    <testcase classname="0.18.0" name="zcode.method.skills"/>
    <testcase classname="0.18.0" name="zcode.method.list"/>
    <testcase classname="0.18.0" name="zcode.method.close"/>
    <testcase classname="0.18.0" name="zcode.method.resume"/>
    <testcase classname="0.18.0" name="zcode.turn.recovers"/>
    <testcase classname="0.18.0" name="zcode.subagent.cancel"/>
    <testcase classname="0.18.0" name="zcode.permission.denylist.create"/>
    <testcase classname="0.18.0" name="zcode.permission.denylist.resume"/>
    <testcase classname="0.18.0" name="zcode.permission.allowlist.resume"/>
    <testcase classname="0.18.0" name="zcode.method.create-id"/>
    <testcase classname="0.18.0" name="zcode.method.create-untitled"/>
    <testcase classname="0.18.0" name="zcode.method.create-directories"/>
    <testcase classname="0.18.0" name="zcode.method.goal-objective"/>
    <testcase classname="0.18.0" name="zcode.needs.params"/>
    <testcase classname="0.18.0" name="zcode.needs.fields.turns"/>
    <testcase classname="0.18.0" name="zcode.needs.fields.sessions"/>
    <testcase classname="0.18.0" name="zcode.needs.fields.long-turns"/>
    <testcase classname="0.18.0" name="zcode.needs.fields.v4"/>
    <testcase classname="0.18.0" name="zcode.v4.accepted"/>
    <testcase classname="0.18.0" name="zcode.v4.frames"/>
    <testcase classname="0.18.0" name="zcode.v4.rows-range"/>
    <testcase classname="0.18.0" name="zcode.v4.duplicate"/>
    <testcase classname="0.18.0" name="zcode.v4.stale"/>
    <testcase classname="0.18.0" name="zcode.v4.permission"/>
    <testcase classname="0.18.0" name="zcode.v4.steer"/>
    <testcase classname="0.18.0" name="zcode.v4.rewind.files"/>
    <testcase classname="0.18.0" name="zcode.v4.rewind.keeps-edits"/>
    <testcase classname="0.18.0" name="zcode.v4.edit-and-retry"/>
    <testcase classname="0.18.0" name="zcode.v4.edit-settings"/>
    <testcase classname="0.18.0" name="zcode.v4.fork"/>
    <testcase classname="0.18.0" name="zcode.v4.rename"/>
    <testcase classname="0.18.0" name="zcode.v4.delete"/>
    <testcase classname="0.18.0" name="zcode.headless.json"/>
    <testcase classname="0.18.0" name="zcode.headless.stream"/>
    <testcase classname="0.18.0" name="zcode.headless.denies"/>
    <testcase classname="0.18.0" name="zcode.headless.failure"/>
    <testcase classname="0.18.0" name="zcode.headless.resume"/>
  </testsuite>
  <testsuite name="any build" tests="21" failures="0" errors="0" skipped="0">
    <testcase classname="any build" name="zed.sign-in.redirect"/>
    <testcase classname="any build" name="zed.sign-in.consent"/>
    <testcase classname="any build" name="zed.sign-in.double-click"/>
    <testcase classname="any build" name="zed.sign-in.saved"/>
    <testcase classname="any build" name="zed.account"/>
    <testcase classname="any build" name="zed.models"/>
    <testcase classname="any build" name="zed.guard.token"/>
    <testcase classname="any build" name="zed.guard.host-and-origin"/>
    <testcase classname="any build" name="zed.guard.bad-request"/>
    <testcase classname="any build" name="zed.token.expiry"/>
    <testcase classname="any build" name="zed.upstream.request"/>
    <testcase classname="any build" name="zed.upstream.key"/>
    <testcase classname="any build" name="zed.stream.parses"/>
    <testcase classname="any build" name="zed.stream.content"/>
    <testcase classname="any build" name="zed.stream.tool-finish"/>
    <testcase classname="any build" name="zed.stream.end"/>
    <testcase classname="any build" name="zed.failure.retry-hint"/>
    <testcase classname="any build" name="zed.stream.back-pressure"/>
    <testcase classname="any build" name="zed.stream.cancel"/>
    <testcase classname="any build" name="zed.finishes"/>
    <testcase classname="any build" name="zed.keys.never-leak"/>
  </testsuite>
</testsuites>
