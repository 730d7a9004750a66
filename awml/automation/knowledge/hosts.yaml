# What named services do. See hosts.py. Models' hosts are in models.yaml.
# An address is a host, which stands for its subdomains too, and perhaps a pattern for the path.
- purpose: reads-web
  example: https://api.firecrawl.dev/v1/scrape
  addresses: [api.apify.com, brightdata.com, browseract.com, browserless.io, dataforseo.com,
    decodo.com, diffbot.com, dumplingai.com, firecrawl.dev, ghostgenius.fr, olostep.com, oxylabs.io,
    phantombuster.com, scrape.do, scrapecreators.com, scrapegraphai.com, scrapeless.com,
    scraperapi.com, scrapfly.io, scrapingant.com, scrapingbee.com, scrapingdog.com, supadata.ai,
    twitterapi.io, youtube-transcript.io, zenrows.com, zyte.com]
- purpose: reads-web
  example: https://google.serper.dev/search
  addresses: [api.exa.ai, api.perplexity.ai/search, bing.com, bing.microsoft.com,
    customsearch.googleapis.com, deepsearch.jina.ai, duckduckgo.com, linkup.so, s.jina.ai,
    api.langsearch.com,
    search.brave.com, searchapi.io, serpapi.com, serper.dev, tavily.com, www.google.com/search,
    www.googleapis.com/customsearch/*]
- purpose: reads-web
  example: https://newsapi.org/v2/everything
  addresses: [arxiv.org, api.semanticscholar.org, eutils.ncbi.nlm.nih.gov, gnews.io,
    hacker-news.firebaseio.com, hn.algolia.com, mediastack.com, news.google.com, newsapi.org,
    api.currentsapi.services, services.nvd.nist.gov, virustotal.com,
    newsdata.io, places.googleapis.com, maps.googleapis.com/maps/api/place/*, wikipedia.org]
- purpose: relays-pages
  example: https://r.jina.ai/https://example.org/
  addresses: [r.jina.ai]
- purpose: public-posts
  example: https://api.github.com/repos/o/r/issues
  addresses: [algolia.net, api.ebay.com, api.github.com, api.jotform.com, bsky.app, bsky.social,
    facebook.com, freshdesk.com, githubusercontent.com, gitlab.com, instagram.com, linkedin.com,
    mybusiness.googleapis.com, pinterest.com, producthunt.com, reddit.com, threads.net, tiktok.com,
    tiktokapis.com, trustpilot.com, twitter.com, www.googleapis.com/youtube/*, x.com,
    ycombinator.com, yelp.com, youtube.com, youtube.googleapis.com, zendesk.com]
- purpose: resells
  example: https://any-api.p.rapidapi.com/a
  addresses: [rapidapi.com]
- purpose: mail
  example: https://gmail.googleapis.com/gmail/v1/users/me/messages
  addresses: [gmail.googleapis.com, graph.microsoft.com/*/mailFolders*,
    graph.microsoft.com/*/messages*, www.googleapis.com/gmail/*]
- purpose: converts
  example: https://api.replicate.com/v1/predictions
  addresses: [atlascloud.ai, bannerbear.com, bfl.ai, chart-img.com, clipdrop-api.co, creatomate.com,
    fal.ai, fal.media, fal.run, geminigen.ai, hcti.io, heygen.com, ideogram.ai, json2video.com,
    kie.ai, klingai.com, leonardo.ai, lumalabs.ai, magichour.ai, piapi.ai, pollinations.ai,
    quickchart.io, remove.bg, replicate.com, runware.ai, runwayml.com, shotstack.io, stability.ai,
    submagic.co, wavespeed.ai, api.novita.ai/v3/async/*, kroki.io]
- purpose: converts
  example: https://api.ocr.space/parse/image
  addresses: [apitemplate.io, assemblyai.com, cloud.llamaindex.ai, cloudconvert.com, convertapi.com,
    deepgram.com, deepl.com, api.elevenlabs.io/v1/*-to-*, api.elevenlabs.io/v1/music*,
    api.elevenlabs.io/v1/sound-generation, api.jina.ai, gotenberg.dev, ocr.space, pdf.co,
    pdfmonkey.io, pdfshift.io, speech.googleapis.com, texttospeech.googleapis.com,
    translation.googleapis.com, vision.googleapis.com]
- purpose: converts
  example: https://api.telegram.org/file/bot1/voice.oga
  addresses: [api-data.line.me, api.telegram.org/file/*, cloudinary.com, imgbb.com,
    tinyurl.com/api-create.php, tmpfiles.org]
- purpose: chats
  example: https://api.telegram.org/bot1/sendMessage
  addresses: [api.line.me/*/message/*, api.line.me/*/chat/*, api.telegram.org/bot*/send*,
    api.twilio.com, discord.com/api/*channels/*, graph.facebook.com/*/messages,
    graph.instagram.com/*/messages, slack.com/api/chat.*]
- purpose: chats
  example: https://api.wassenger.com/v1/messages
  addresses: [api.green-api.com/*/send*, api.ultramsg.com/*/messages/*, api.wassenger.com/v1/messages,
    api.z-api.io/*/send-*, app.chatwoot.com/api/*/messages, chat.googleapis.com/*/messages,
    gate.whapi.cloud/messages/*, waba-v2.360dialog.io/messages]
- purpose: workspace
  example: https://graph.facebook.com/v21.0/act_1/campaigns
  addresses: [graph.facebook.com/*/campaigns, graph.facebook.com/*/adsets]
- purpose: workspace
  example: https://api.notion.com/v1/pages
  addresses: [airtable.com, api.line.me, api.telegram.org, apollo.io, asana.com, atlassian.net,
    blotato.com, cal.com, calendly.com, clickup.com, discord.com, docs.google.com, drive.google.com,
    dropboxapi.com, api.figma.com, fireflies.ai, getlate.dev, googleapis.com, graph.microsoft.com, hubapi.com,
    instantly.ai, leadconnectorhq.com, linear.app, monday.com, myshopify.com, notion.com, odoo.com,
    pandadoc.com, pinecone.io, pipedrive.com, postiz.com, qdrant.io, salesforce.com,
    search.windows.net, slack.com, spotify.com, stripe.com, supabase.co, todoist.com, trello.com,
    upload-post.com, zoho.com, zohoapis.com, zoom.us]
- purpose: looks-up
  example: https://api.notion.com/v1/databases/1/query
  addresses: [analyticsdata.googleapis.com, api.hubapi.com/crm/*/search, api.notion.com/v1/*/query,
    api.notion.com/v1/search, apollo.io/*/enrich, apollo.io/*/match, apollo.io/*search,
    googleads.googleapis.com/*:search*, login.microsoftonline.com, oauth2.googleapis.com,
    pinecone.io/query, qdrant.io/collections/*/points/query*, qdrant.io/collections/*/points/scroll,
    qdrant.io/collections/*/points/search*, search.windows.net/*/docs/search,
    www.googleapis.com/calendar/*/freeBusy, www.googleapis.com/*/searchAnalytics/query]
- purpose: looks-up
  example: https://api.pexels.com/v1/search
  addresses: [abuseipdb.com/api/v2/check, api.hunter.io, api.lookio.app, api.unsplash.com,
    infranodus.com, pexels.com, pixabay.com, clearbit.com]
- purpose: figures
  example: https://api.open-meteo.com/v1/forecast
  addresses: [api.ambeedata.com, api.binance.com, api.bybit.com, api.coinbase.com, api.coingecko.com, api.kraken.com,
    api.kucoin.com, api.twelvedata.com, date.nager.at, exchangerate-api.com, exchangerate.host,
    frankfurter.app, ip-api.com, ipapi.co, ipify.org, ipinfo.io, maps.googleapis.com,
    graph.facebook.com/*/insights, min-api.cryptocompare.com/data/*histo*,
    min-api.cryptocompare.com/data/price*, okx.com/api/*, open-meteo.com, open.er-api.com,
    openweathermap.org, pro-api.coinmarketcap.com, query1.finance.yahoo.com/*/chart/*,
    weatherapi.com, worldtimeapi.org]
