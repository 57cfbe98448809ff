"""Hosts that many businesses share. Each entry also covers its subdomains."""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NETWORKS = """
    facebook.com fb.com fb.me fb.watch m.me messenger.com facbook.com facebok.com instagram.com
    instagr.am ig.me threads.net threads.com twitter.com x.com linkedin.com lnkd.in xing.com
    youtube.com youtu.be vimeo.com tiktok.com douyin.com snapchat.com pin.it reddit.com bsky.app
    mastodon.social vk.com vk.ru ok.ru weibo.com weixin.qq.com xiaohongshu.com line.me lin.ee
    kakao.com blog.naver.com cafe.naver.com zalo.me t.me telegram.me wa.me wa.link whatsapp.com
    viber.com discord.gg discord.com twitch.tv flickr.com soundcloud.com spotify.com myspace.com
    behance.net dribbble.com github.com medium.com patreon.com meetup.com untappd.com
"""
_DIRECTORIES = """
    foursquare.com 4sq.com bbb.org manta.com superpages.com yp.com angi.com angieslist.com
    homeadvisor.com thumbtack.com porch.com bark.com chamberofcommerce.com merchantcircle.com
    citysearch.com crunchbase.com zoominfo.com dnb.com kompass.com clutch.co healthgrades.com
    zocdoc.com vitals.com webmd.com psychologytoday.com avvo.com findlaw.com justia.com
    martindale.com lawyers.com zillow.com realtor.com theknot.com weddingwire.com yell.com
    checkatrade.com trustatrader.com mybuilder.com ratedpeople.com thomsonlocal.com 192.com
    freeindex.co.uk goldenpages.ie gelbeseiten.de dasoertliche.de dastelefonbuch.de 11880.com
    golocal.de meinestadt.de jameda.de wlw.de herold.at local.ch search.ch paginegialle.it
    paginebianche.it pai.pt goudengids.nl goudengids.be pagesdor.be detelefoongids.nl eniro.se
    hitta.se gulesider.no krak.dk degulesider.dk fonecta.fi finder.fi panoramafirm.pl pkt.pl
    znanylekarz.pl firmy.cz xo.gr vrisko.gr truelocal.com.au hipages.com.au yellow.co.nz
    justdial.com indiamart.com sulekha.com practo.com zomato.com happycow.net tabelog.com
    dianping.com allmenus.com menupages.com guide.michelin.com wikipedia.org wikidata.org
    www.nhs.uk
"""
_MARKETPLACES = """
    etsy.com alibaba.com aliexpress.com taobao.com allegro.pl craigslist.org gumtree.com
    leboncoin.fr kleinanzeigen.de marktplaats.nl fiverr.com upwork.com booking.com agoda.com
    hotels.com vrbo.com hostelworld.com viator.com ubereats.com doordash.com order.online
    grubhub.com seamless.com postmates.com slicelife.com toasttab.com chownow.com clover.com
    menulog.com.au takeaway.com thuisbezorgd.nl pyszne.pl skipthedishes.com wolt.com glovoapp.com
    swiggy.com ifood.com.br talabat.com e-food.gr foody.com.cy resy.com exploretock.com
    sevenrooms.com booksy.com fresha.com vagaro.com styleseat.com schedulicity.com planity.com
    mindbodyonline.com calendly.com squareup.com apps.apple.com flipsnack.com issuu.com
    mytreatwell.co.uk gettimely.com as.me youcanbook.me zenchef.com cloveronline.com
"""
_LINK_IN_BIO = """
    linktr.ee linktree.com linkin.bio lnk.bio bio.link bio.site beacons.ai taplink.cc taplink.ws
    campsite.bio solo.to msha.ke about.me allmylinks.com heylink.me hoo.be linkr.bio lit.link
    instabio.cc stan.store
"""
_MAPS = """
    goo.gl g.page g.co share.google forms.gle maps.apple.com maps.apple bing.com openstreetmap.org
    osm.org waze.com wego.here.com mapquest.com mapy.cz mapy.com map.baidu.com map.naver.com
    place.naver.com naver.me
"""
SOCIAL_HOSTS = _names(_NETWORKS + _DIRECTORIES + _MARKETPLACES + _LINK_IN_BIO + _MAPS)

# These count under .com and under every country's ending: yelp.de, tripadvisor.co.uk.
SOCIAL_BRANDS = _names("""
    2gis airbnb amazon cylex deliveroo doctolib doctoralia ebay europages eventbrite expedia
    facebook foodora foodpanda getyourguide glassdoor google groupon hotfrog houzz indeed infobel
    just-eat justeat lafourchette lieferando mercadolibre mercadolivre nextdoor olx opentable
    pagesjaunes paginasamarillas pinterest quandoo rakuten rappi restaurantguru shopee thefork
    treatwell tripadvisor trivago trustpilot whitepages yandex yellowpages yelp
""")

# Each subdomain is another business. The public suffix list knows further ones.
SITE_BUILDERS = _names("""
    bandcamp.com bigcartel.com blogspot.com brizy.site business.site canva.site my.canva.site
    carrd.co chayns.net company.site e-monsite.com eatbu.com editorx.io framer.website
    github.io glossgenius.com godaddysites.com homestead.com hpage.com janeapp.com jimdo.com
    jimdofree.com jimdosite.com jouwweb.nl metro.bar metro.biz metro.rest mozello.com
    myfreesites.net myportfolio.com myshopify.com mystrikingly.com negocio.site netlify.app
    notion.site odoo.com over-blog.com pages.dev setmore.com simdif.com simplesite.com
    simplybook.it simplybook.me site123.me sitew.fr square.site squarespace.com strikingly.com
    substack.com sumup.link sumupstore.com tilda.ws tumblr.com ucoz.ru ueniweb.com vercel.app
    vpweb.com webador.com webflow.io webnode.com webnode.cz webnode.es webnode.fr webnode.it
    webnode.page webs.com website2.me websitebuilder.com weebly.com weeblysite.com wix.com
    wixsite.com wixstudio.com wixstudio.io wordpress.com yolasite.com zohosites.com zyrosite.com
    beepworld.de business.blog choiceqr.com free.fr hotelrunner.com menufy.com pagesperso-orange.fr
""")

# Host -> how many leading path segments name the tenant.
PATH_HOSTS = {
    "sites.google.com": 2,
    "editorx.io": 1,
    "wix.com": 1,
    "wixsite.com": 1,
    "wixstudio.com": 1,
    "wixstudio.io": 1,
    "angelfire.com": 2,
    "freewebs.com": 1,
    "home.arcor.de": 1,
    "members.aon.at": 1,
    "perso.orange.fr": 1,
    "perso.wanadoo.fr": 1,
    "users.skynet.be": 1,
    "users.telenet.be": 1,
    "digilander.libero.it": 1,
    "web.tiscali.it": 1,
    "kolumbus.fi": 1,
    "personal.inet.fi": 2,
    "peraichi.com": 3,
    "ameblo.jp": 1,
}

# A short link hides its target, so each is a site of its own until it is followed.
SHORTENERS = _names("bit.ly buff.ly cutt.ly is.gd ow.ly rb.gy rebrand.ly t.co t.ly tinyurl.com")
