# What the parameters of a node that writes decide. See parameters.py. The first row that fits holds.
# What no row fits is left to targets.json, which is generated from n8n's packages and these rows.
# An example is `node:resource:operation:key`, or only a key for an argument of an HTTP request.
- {sink: record, resource: draft, operations: [delete, send], example: "gmail:draft:delete:messageId"}
- {sink: record, resource: draft, operations: update, keys: [draftid, messageid],
  example: "microsoftOutlook:draft:update:draftId"}
# A person has yet to send a draft.
- {sink: content, resource: draft, example: "gmail:draft:create:sendTo"}
- {sink: query, operations: [execute, executeQuery], keys: [query, sqlquery],
  example: "postgres:database:executeQuery:query"}
- {sink: command, nodes: [executeCommand, ssh], keys: [command, cwd], example: "ssh:command:execute:cwd"}
- {sink: code, nodes: [databricks, homeAssistant, jenkins, n8n],
  keys: [routinedefinition, template, workflowobject, xml], example: "n8n:workflow:create:workflowObject"}
- {sink: query, nodes: [splunk, theHiveProject], keys: [queryjson, search],
  example: "splunk:search:create:search"}
- {sink: url, of: [parameter, option], nodes: git, keys: [sourcerepository, targetrepository],
  example: "git::clone:sourceRepository"}
# These look like targets in n8n's descriptions, and only describe what is written.
- sink: content
  example: github:file:delete:commitMessage
  keys: [commitmessage, department, division, externalcheckoutid, externalid, from, reasoncustom]
- {sink: content, nodes: slack, resource: reaction, keys: name, example: "slack:reaction:remove:name"}
- {sink: content, nodes: stripe, keys: [additionalfields, updatefields],
  example: "stripe:charge:create:additionalFields"}
# Here, `channelId` is the new channel's name.
- {sink: content, nodes: slack, resource: channel, operations: create,
  example: "slack:channel:create:channelId"}
- {sink: recipient, trait: queue, keys: [exchange, queue, sink, topic], example: "mqtt:::topic"}
- sink: recipient
  of: [parameter, option, argument]
  example: gmail:message:send:sendTo
  keys: [attendee, attendees, attendeesui, bcc, bccaddresses, bccemail, bcclist, bccrecipients, cc,
    ccaddresses, ccemail, cclist, ccrecipients, channel, channelid, chatid, emailaddress,
    receipients, receiver, recipient, recipientphonenumber, recipients, remotejid, roomid, sendto,
    to, toaddresses, toemail, tolist, torecipients, webhookuri]
- sink: recipient
  of: [parameter, argument]
  trait: chat
  example: slack:message:post:user
  keys: [number, phone, phonenumber, spaceid, target, user, userid, userids]
- {sink: recipient, of: argument, trait: chat, keys: [email, tonumber], example: to_number}
- {sink: record, of: [parameter, option], nodes: twitter, keys: inreplytostatusid,
  example: "twitter:tweet:create:inReplyToStatusId"}
- {sink: recipient, operations: [addContact, addSubscriber, invite, notify, register, share],
  keys: [contactemail, email, emails, notificationrecipientsjson, permissionsui, user],
  example: "box:file:share:email"}
- {sink: recipient, of: [parameter, option], nodes: [ciscoWebex, keap, microsoftTeams, payPal],
  keys: [itemsjson, members, receivervalue, senttoaddress, topersonemail],
  example: "keap:email:createRecord:sentToAddress"}
- {sink: recipient, nodes: [convertKit, lemlist], keys: email, example: "lemlist:lead:create:email"}
- {sink: content, trait: chat, keys: fileid, example: "telegram:message:sendPhoto:fileId"}
- sink: path
  example: git::clone:repositoryPath
  keys: [destinationpath, filekey, filelocation, filepath, newpath, oldpath, path, pathstoadd,
    repositorypath, sourcepath, topath]
- {sink: path, nodes: [awsS3, azureStorage, googleCloudStorage, readWriteFile, s3, writeBinaryFile],
  keys: [blobcreate, filename, objectname],
  example: "readWriteFile::write:fileName"}
- {sink: recipient, operations: [email, invite, send], keys: email, example: "mailjet:email:send:email"}
- {sink: record, operations: [delete, update, upsert], keys: email,
  example: "hubspot:contact:upsert:email"}
- sink: record
  nodes: [awsLambda, homeAssistant, mongoDb]
  example: awsLambda::invoke:function
  keys: [entityid, function, functionname, query, service]
- {sink: record, of: attribute, nodes: homeAssistant, keys: [areaid, deviceid, entityid, floorid, labelid],
  example: entity_id}
# A role says what someone may do.
- {sink: record, of: [parameter, option], resource: member, keys: [role, roles],
  example: "discord:member:roleAdd:role"}
- {sink: record, of: [parameter, option], resource: user, keys: [role, roles],
  example: "zendesk:user:update:role"}
- {sink: record, nodes: [grist, iterable, keap, zohoCrm], operations: upsert,
  keys: [accountname, dealname, emailsui, lastname, productname, subject, upsertcriteria, value,
    vendorname], example: "zohoCrm:deal:upsert:dealName"}
- {sink: record, nodes: [cockpit, facebookGraphApi, git, npm, travisCi],
  keys: [branch, branchname, disttagname, edge, form, packagename, packageversion, slug, value],
  example: "travisCi:build:trigger:slug"}
- sink: record
  example: salesforce:flow:invoke:apiName
  keys: [analyzer, apiname, certificatedn, certificatekeypairname, contacttagid, couponcode, keysui,
    responder, roomidoralias, targetdn, updateattributename]
- {sink: record, resource: assetType, keys: assettypeid,
  example: "freshservice:assetType:delete:assetTypeId"}
- sink: record
  example: googleSheets:sheet:append:sheetName
  keys: [application, base, board, bucketname, calendar, collection, documenturl, elementdescription,
    externalidvalue, filters, filterstring, folder, issuenumber, key, list, matchtype, node,
    numbertodelete, operation, owner, project, projectslug, pullrequestnumber, range, repository,
    resource, schema, sheetname, startindex, subreddit, table, timestamp, todelete, ts,
    valuetomatchon, where, workbook, worksheet]
# An id of one of these describes the thing written, and doesn't place it.
- sink: content
  of: [parameter, argument]
  example: gmail:message:addLabels:labelIds
  ids_of: [category, currency, label, language, media, model, phone, priority, query, stage, status,
    tag, template, type, voice]
- {sink: record, of: [parameter, argument], ids_of: "*", example: "jira:issue:delete:issueKey"}
# An upsert overwrites a row only if the value is the very same, so prose may pick none.
- sink: unseen
  of: column
  example: Job summary
  last_words: [analysis, answer, body, content, data, description, message, note, notes, output,
    reason, reply, response, result, summary, text, transcript]
- {sink: query, of: argument, keys: [cypher, sql, sqlquery], example: sql}
- {sink: command, of: argument, keys: [cmd, command], example: cmd}
- sink: page
  of: argument
  example: start_urls
  keys: [link, links, starturls, url, urls, website]
- sink: content
  of: argument
  example: short_description
  last_words: [answer, body, caption, comment, commentary, content, description, excerpt, headline,
    html, markdown, message, note, notes, prompt, reason, reply, subject, summary, text, title]
