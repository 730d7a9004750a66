# Who can fire each trigger. See triggers.py. A trigger with no row can't be judged.
- {nodes: webhook, who: "has the webhook's URL", lock: authentication, example: webhook}
- {nodes: mcpTrigger, who: "has the MCP server's URL", lock: authentication, hosts_an_ai: true,
  example: mcpTrigger}
- nodes: [form, formTrigger]
  who: opens the form
  lock: authentication
  fills: [formMode, submittedAt]
  example: formTrigger
- {nodes: chatTrigger, who: opens the chat, lock: private-chat, is_chat: true, example: chatTrigger}
- nodes: telegramTrigger
  who: messages the bot
  lock: sender-ids
  is_chat: true
  senders: [chat.id, from.id, from.username]
  envelopes: [body, business_message, callback_query, channel_post, chat_join_request, chat_member,
    chosen_inline_result, edited_business_message, edited_channel_post, edited_message, inline_query,
    json, message, my_chat_member, pre_checkout_query, shipping_query]
  fills: [date, id, message_id, update_id]
  example: telegramTrigger
- nodes: whatsAppTrigger
  who: messages the number
  is_chat: true
  senders: [contacts.wa_id, messages.from]
  envelopes: [body, changes, entry, json, value]
  fills: [id, timestamp]
  example: whatsAppTrigger
- nodes: [twilioTrigger, "@devlikeapro/n8n-nodes-waha", n8n-nodes-rapiwa, n8n-nodes-waha,
    n8n-nodes-wati]
  who: messages the number
  is_chat: true
  fills: [id, timestamp]
  example: n8n-nodes-wati.watiTrigger
- nodes: [emailReadImap, gmail, gmailTrigger, microsoftOutlook, microsoftOutlookTrigger]
  who: sends mail to the inbox
  fills: [date, historyId, id, internalDate, labelIds, sizeEstimate, threadId]
  example: gmailTrigger
- {nodes: [rssFeedRead, rssFeedReadTrigger], who: writes for the feed, example: rssFeedReadTrigger}
- nodes: [facebookLeadAdsTrigger, formIoTrigger, formstackTrigger, jotFormTrigger,
    koBoToolboxTrigger, surveyMonkeyTrigger, typeformTrigger, webflowTrigger, workableTrigger,
    wufooTrigger, n8n-nodes-tallyforms]
  who: fills in the form
  example: typeformTrigger
- nodes: [acuitySchedulingTrigger, calTrigger, calendlyTrigger, eventbriteTrigger]
  who: books a meeting
  fills: id
  example: calTrigger
- nodes: [helpScoutTrigger, zendeskTrigger]
  who: opens a ticket
  fills: id
  example: zendeskTrigger
- nodes: [emeliaTrigger, googleBusinessProfileTrigger, lemlistTrigger]
  who: posts or replies
  fills: id
  example: lemlistTrigger
- nodes: facebookTrigger
  who: posts or replies
  is_chat: true
  fills: [id, timestamp]
  example: facebookTrigger
- nodes: [githubTrigger, gitlabTrigger]
  who: opens or comments on an issue or a pull request
  chosen_by: events
  events: ["*comment", "*issues", "*note", "discussion*", fork, merge_requests, "pull_request*"]
  fills: id
  example: githubTrigger
- nodes: bitbucketTrigger
  who: opens or comments on an issue or a pull request
  chosen_by: events
  events: ["*comment*", "issue:*", "pullrequest:*"]
  example: bitbucketTrigger
- {nodes: sendInBlueTrigger, who: sends mail to the inbox, chosen_by: type, events: inbound,
  example: sendInBlueTrigger}
- {nodes: postmarkTrigger, who: gets your mail and returns it, chosen_by: events,
  events: [bounce, spamComplaint], example: postmarkTrigger}
- {nodes: salesforceTrigger, who: opens a ticket, chosen_by: triggerOn, events: "case*",
  example: salesforceTrigger}
- {nodes: mauticTrigger, who: fills in the form, chosen_by: events, events: "*form_on_submit",
  example: mauticTrigger}
- nodes: [getResponseTrigger, mailchimpTrigger, mailerLiteTrigger]
  who: signs up to the list
  chosen_by: events
  events: [profile, subscribe, subscriber.create*, survey]
  example: mailchimpTrigger
- {nodes: convertKitTrigger, who: signs up to the list, chosen_by: event, events: formSubscribe,
  example: convertKitTrigger}
- nodes: shopifyTrigger
  who: places an order
  chosen_by: topic
  events: [carts/*, checkouts/*, customers/*, orders/*]
  fills: [created_at, currency, id, order_number, total_price]
  example: shopifyTrigger
- nodes: wooCommerceTrigger
  who: places an order
  chosen_by: event
  events: [customer.*, order.*]
  fills: [currency, date_created, id, number, status, total]
  example: wooCommerceTrigger
- {nodes: gumroadTrigger, who: places an order, chosen_by: resource, events: sale,
  example: gumroadTrigger}
# An export doesn't show who is on the other side of these.
- {nodes: [executeWorkflowTrigger, sseTrigger], example: sseTrigger}
- {nodes: microsoftAgent365Trigger, hosts_an_ai: true, example: microsoftAgent365Trigger}
- {nodes: n8n-nodes-discord-trigger, is_chat: true, example: n8n-nodes-discord-trigger.discordTrigger}
- nodes: [ciscoWebexTrigger, microsoftTeamsTrigger, slackTrigger]
  is_trusted: true
  is_chat: true
  example: slackTrigger
# n8n itself starts these.
- nodes: [cron, e2eTestPollingTrigger, errorTrigger, evaluationTrigger, interval, localFileTrigger,
    manualChatTrigger, manualTrigger, n8nTrigger, scheduleTrigger, simulateTrigger, start,
    workflowTrigger]
  is_trusted: true
  example: scheduleTrigger
# The owner's workspace starts these.
- nodes: [activeCampaignTrigger, affinityTrigger, airtableTrigger, amqpTrigger, asanaTrigger,
    autopilotTrigger, awsSnsTrigger, boxTrigger, chargebeeTrigger, clickUpTrigger, clockifyTrigger,
    copperTrigger, currentsTrigger, customerIoTrigger, databricksTrigger, figmaTrigger, flowTrigger,
    googleCalendarTrigger, googleDriveTrigger, googleSheetsTrigger, hubspotTrigger,
    invoiceNinjaTrigger, jiraTrigger, kafkaTrigger, keapTrigger, linearTrigger, loneScaleTrigger,
    mailjetTrigger, microsoftOneDriveTrigger, mqttTrigger, netlifyTrigger, notionTrigger,
    onfleetTrigger, payPalTrigger, pipedriveTrigger, postgresTrigger, pushcutTrigger,
    rabbitmqTrigger, redisTrigger, seaTableTrigger, stravaTrigger, stripeTrigger, taigaTrigger,
    theHiveProjectTrigger, theHiveTrigger, togglTrigger, trelloTrigger,
    venafiTlsProtectCloudTrigger, wiseTrigger]
  is_trusted: true
  example: notionTrigger
