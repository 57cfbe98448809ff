"""Words that many unrelated businesses or sites share, in lower-case ASCII."""

from scrape_assets.pages.keywords import words
from scrape_assets.pipeline.matching.vocabulary import COMPASS_WORDS, GENERAL_WORDS

COMMON_WORDS = (
    GENERAL_WORDS
    | COMPASS_WORDS
    | words("""
    service centre hotels restaurants sons brothers family new best top pro global city
    golden royal premier star green blue red black white silver grand little big great good
    american united elite quality first prime smart express total classic modern
    accountant accountants accounting tax advisors consultant consultants financial finance legal
    attorney attorneys lawyer lawyers solicitors firm real estate property properties homes
    plumber plumbers roofing roofers painting painters electrical electricians hvac air cooling
    landscaping landscape lawn garden pest control flooring joinery carpentry building solar energy
    industries industrial engineering manufacturing supply supplies import export trading transport
    logistics travel travels tours taxi car cars tyres tires driving rental rentals storage moving
    dentist dentistry vet vets veterinary animal pet physio physiotherapy therapy wellness massage
    yoga nails tattoo opticians chiropractic surgery coaching training learning education
    photography design digital media marketing software technologies tech print printing web
    books shoes flowers florist farm winery brewery catering fish burger lodge guesthouse camping
    backerei metzgerei tischlerei schreinerei elektro bau maler autohaus friseur kanzlei
    rechtsanwalt rechtsanwalte steuerberater zahnarzt zahnarztpraxis physiotherapie pension haus
    cabinet avocat avocats auberge coiffure maison atelier societe entreprise paysage
    abogados asociados taller grupo servicios dental casa hostal farmacia construcciones
    advocacia advogados associados padaria servicos contabilidade
    avvocato legale impresa edile costruzioni pensione albergo ristorante pizzeria
    advocaten tandarts praktijk bakkerij kapsalon installatie bouw kancelaria firma uslugi
""")
)
"""Two names that share only these are not alike."""

PAGE_WORDS = words("""
    welcome home homepage index start main page site website web online official untitled document
    default new our my your we are is to us you here hello contact about loading redirecting please
    wait coming soon get touch in react vite vue angular next app create ts js title info
    startseite willkommen herzlich kontakt accueil bienvenue inicio bienvenido bienvenidos contacto
    benvenuti contatti welkom bem vindo contato strona glowna
""")
"""A title of nothing else names nobody."""

HOST_WORDS = words("""
    mall malls galleria shopping outlets marketplace directory visit tourism tourismus tourisme
    turismo portal chamber einkaufszentrum branchenbuch annuaire directorio
""")
"""In a site's own name, these say that it presents other businesses."""
