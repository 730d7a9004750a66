# The fields of a request's JSON that name its recipients. See recipients.py.
- {addresses: api.telegram.org/bot*, fields: chat_id, example: api.telegram.org/bot1/sendMessage}
- {addresses: slack.com/api/chat.*, fields: channel, example: slack.com/api/chat.postMessage}
- addresses: [graph.facebook.com/*/messages, graph.instagram.com/*/messages,
    waba-v2.360dialog.io/messages]
  fields: [to, recipient.id]
  example: graph.facebook.com/v21.0/me/messages
- addresses: [api.line.me/*/message/push, api.line.me/*/message/multicast, api.ultramsg.com/*/messages/*,
    gate.whapi.cloud/messages/*]
  fields: to
  example: api.line.me/v2/bot/message/push
- {addresses: api.green-api.com/*/send*, fields: chatId, example: api.green-api.com/a/sendMessage/1}
- {addresses: [api.wassenger.com/v1/messages, api.z-api.io/*/send-*], fields: phone,
  example: api.wassenger.com/v1/messages}
- addresses: graph.microsoft.com/*/sendMail
  fields: [message.toRecipients.emailAddress.address, message.ccRecipients.emailAddress.address,
    message.bccRecipients.emailAddress.address]
  example: graph.microsoft.com/v1.0/me/sendMail
- {addresses: api.resend.com/emails*, fields: [to, cc, bcc], example: api.resend.com/emails}
- {addresses: api.brevo.com/v3/smtp/email, fields: [to.email, cc.email, bcc.email],
  example: api.brevo.com/v3/smtp/email}
- {addresses: api.postmarkapp.com/email*, fields: [To, Cc, Bcc], example: api.postmarkapp.com/email}
- addresses: api.sendgrid.com/v3/mail/send
  fields: [personalizations.to.email, personalizations.cc.email, personalizations.bcc.email]
  example: api.sendgrid.com/v3/mail/send
