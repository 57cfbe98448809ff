"""Keywords, in many languages, for the link texts and URLs of pages that hold contacts."""

from typing import NamedTuple

from scrape_assets.pages.keywords import fold, latin_letters, words


class Topic(NamedTuple):
    name: str
    worth: float
    """How likely such a page is to give an address, relative to a contact page."""


_NAMES = {
    Topic("contact", 1.0): """
        contact contacts contactus contactme contactform contactinfo contactpage contacting
        get_in_touch getintouch reach_us reach_out write_to_us email_us talk_to_us say_hello
        lets_talk let_s_talk enquiries enquire inquiries inquire
        kontakt kontakte kontaktformular kontaktdaten kontaktieren kontaktiere schreiben_sie_uns
        contactez contacter nous_joindre joindre coordonnées nous_écrire
        contacto contactos contactar contacta contáctanos contáctenos contacte escríbenos
        contatti contatto contattaci scrivici recapiti contato contatos fale_conosco
        contactgegevens contactformulier kontakta kontakty kontaktai kontakti kontaktid
        kontaktujte skontaktuj yhteystiedot yhteys ota_yhteyttä hafa_samband kapcsolat elérhetőség
        elérhetőségek iletişim bize_ulaşın kontak hubungi liên_hệ
        контакты контакти контакт связаться επικοινωνία epikoinonia צור_קשר اتصل تواصل تماس
        お問い合わせ お問合せ 問い合わせ otoiawase toiawase inquiry 联系 聯絡 聯繫 문의 연락처
        ติดต่อ संपर्क
    """,
    Topic("imprint", 0.85): """
        impressum imprint impresszum impresum anbieterkennzeichnung offenlegung legal_notice
        site_notice legal_disclosure mentions_légales mentionslegales infos_légales aviso_legal
        avís_legal note_legali dati_societari colofon colophon tiráž künye ficha_técnica реквизиты
        特定商取引 会社概要
    """,
    Topic("about", 0.6): """
        about aboutus aboutme who_we_are our_story our_company über_uns ueber_uns überuns ueberuns
        über_mich ueber_mich wir_über_uns unternehmen à_propos apropos qui_sommes_nous
        qui_suis_je chi_sono sobre_mí sobre_mim quién_soy quem_sou wie_ben_ik nosotras
        notre_histoire quiénes_somos nosotros sobre_nós quem_somos empresa chi_siamo chisiamo
        azienda over_ons overons over_mij wie_zijn_wij om_oss om_os um_okkur meistä meist o_nas
        o_firmie o_nama apie_mus par_mums rólunk despre_noi hakkımızda tentang giới_thiệu
        о_нас о_компании про_нас за_нас σχετικά ποιοι_είμαστε אודות من_نحن 会社案内 企業情報 关于
        關於 회사소개 เกี่ยวกับ
    """,
    Topic("team", 0.5): """
        owner founder meet_the_doctor our_attorney our_lawyers geschäftsführung inhaber
        team ourteam staff our_people leadership attorneys our_doctors ansprechpartner mitarbeiter
        praxisteam équipe equipo equipa medewerkers medarbetare medarbejdere ansatte henkilökunta
        zespół tým csapat munkatársak echipa ekibimiz команда сотрудники ομάδα スタッフ 团队 團隊
    """,
    Topic("locations", 0.48): """
        locations location find_us visit_us directions our_offices branches store_locator
        standorte standort anfahrt filialen nous_trouver plan_d_accès nos_agences dónde_estamos
        ubicación cómo_llegar sucursales dove_siamo sedi onde_estamos localização vestigingen
        locaties routebeschrijving hitta_hit finn_oss find_os toimipisteet dojazd pobočky şubeler
        адреса アクセス 门店 오시는
    """,
    Topic("support", 0.35): """
        support customer_service customer_care help_center help_centre kundenservice service_client
        atención_al_cliente assistenza atendimento klantenservice kundservice kundeservice
        asiakaspalvelu
    """,
    Topic("legal", 0.3): """
        legal privacy terms datenschutz datenschutzerklärung agb rechtliches confidentialité cgv
        privacidad privacidade privacybeleid privacyverklaring voorwaarden integritetspolicy
        personvern privatlivspolitik tietosuoja tietosuojaseloste prywatności regulamin
        adatvédelem gizlilik конфиденциальности プライバシー 隐私
    """,
}

TOPICS = {fold(name): topic for topic, names in _NAMES.items() for name in words(names)}

# The longest word of each name, with its accents and without.
KEY_WORDS = frozenset(
    max(latin_letters(spelling).split(), key=len)
    for names in _NAMES.values()
    for name in words(names)
    for spelling in (name, fold(name))
)

# Words that leave a name's meaning as it is: "contact us today", "meet the team".
FILLERS = words("""
    a and amp the our us me we to of with your today now here page pages form info information
    details meet policy notice conditions hours index default html htm php asp aspx shtml cfm jsp
    und sie uns unser unsere das nous notre et de la le el y e con les l en ons op oss os i nami
    politique politica polityka
""")

# Words that rule a link out: other meanings ("contact lenses"), and blog or shop sections.
UNRELATED = words("""
    lens lenses lentes lentilles lenti lenzen dermatitis tracing sport sports building
    blog news article articles post posts product products produkt produkte collections tag tags
    category vcard author feed cart checkout login signin wp cdn
""")
