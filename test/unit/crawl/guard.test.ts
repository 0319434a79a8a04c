import { expect, test } from 'vitest';
import { createGuard } from '../../../lib/crawl/guard/guard';
import { readMarkup } from '../../../lib/crawl/markup/parsed-page';
import { parseSettings } from '../../../lib/settings/parse';

const BASE = 'http://app.test/';

/** A case is markup, or an address with an optional text after a space. */
function reasonsFor(written: string, settings = {}) {
  const [href, ...text] = written.split(' ');
  const markup = written.startsWith('<') ? written : `<a href="${href}">${text.join(' ')}</a>`;
  return readMarkup(markup, BASE)
    .map(createGuard(parseSettings(settings)))
    .map((it) => it?.reason);
}

const cases = (list: string) => list.trim().split(/\s*[|\n]\s*/);

test.each(
  cases(`
  /logout | /Account/LogOff | /users/sign_out | /auth/logout/callback | /signout.aspx | /logout.html
  /j_spring_security_logout | /doLogout.do | /userlogout.php | /session/end | /#/logout | /%6Cogout
  /?logout | /?logout=1 | /index.php?page=logout | /doku.php?do=logout | /?task=user.logout | /exit
  /?r=site%2Flogout | /adfs/ls/?wa=wsignout1.0 | /abmelden | /d%C3%A9connexion | /cerrar-sesion
  /logout;jsessionid=1 | /?do[logout] | /account/logout/ | /connect/endsession | /?cmd=logoff
  /x Log out | /x Sign Out (ada) | /bye.html Sign off | /x Abmelden | /x Se déconnecter | /x Sair
  /x Cerrar sesión | /x Esci | /x Uitloggen | /x Wyloguj się | /x Выйти | /x Çıkış Yap | /x ログアウト
  /x 退出登录 | /x 로그아웃 | /x تسجيل الخروج | /x Đăng xuất | /x Logga ut | /x Sign out of all devices
  /x <img src=/i/door.png alt="Log out"> | /x <i class="fa fa-sign-out-alt"></i>
  /x <svg><title>Sign out</title></svg> | /x <svg><use href="#icon-logout"/></svg>
  /x <span class=material-icons>exit_to_app</span> | <a href=/x aria-label="Log out"></a>
  /x <i class=material-icons>power_settings_new</i><span>Log out</span>
  <form action=/x><button>Sign out</button></form>
  <a href=/x>Home</a><a href=/x#a title="Log out"></a>`),
)('%s is a sign-out', (written) => expect(reasonsFor(written)).toEqual(['sign-out']));

test.each(
  cases(`
  /items/5/delete | /delete/5 | /delete.php?id=5 | /deleteUser?id=5 | /deleteuser.php?u=ada
  /user_delete.jsp?n=1 | /account/delete | /delete-account | /admin/clear-cache | /unsubscribe
  /docs/delete.html | /orders/5/cancel | /orders/5/archive | /posts/5/publish | /cart/add?id=5
  /users/ada/ban | /vote?story=5&dir=up | /?action=delete&id=5 | /?do=revert | /?del=5 | /?op=rm&f=a
  /?fn[delete]=1 | /?add-to-cart=5 | /?action=trash&post=5 | /a?_method=PUT | /#/items/5/remove
  /eintrag/5/loeschen | /supprimer?id=5 | /x?_wpnonce=ab12 | /x?csrf_token=ab12 | /x?sesskey=ab
  /confirm?token=0a1b2c3d | /blog/5/delete | /wiki/Page?action=purge | /tasks/5/toggle
  /docs/5/remove-attachment | /notifications/mark-all-read | /news/delete_item.php
  /i/5/x Delete | /x?n=5 Remove from list | /x/5 Approve | /x/5 Eintrag löschen | /x/5 Удалить
  /x/5 削除する | /x/5 Eliminar | /x/5 🗑️ | /x/5 <i class="bi bi-trash"></i> | /x?id=5 Publish
  /docs/5/x Delete | /x Empty trash | /x?id=5 Cancel order
  <a href=/x onclick="return confirm('Sure?')">Go</a> | <a href=/x data-confirm=Sure>Go</a>
  <a href=/x data-method=delete>Go</a> | <a href=/x data-turbo-method=post>Go</a>
  <form action=/x><input type=hidden name=action value=delete></form>
  <form action=/x><input name=n value=1><button>Save</button></form>
  <form action=/x onsubmit="return confirm('Sure?')"></form>
  <a href=/i/5><img src=a.png></a><a href=/i/5>Delete</a>
  <a href=/a.html#1>One</a><a href=/a.html#2 data-confirm=Sure>Two</a>`),
)('%s is a command', (written) => expect(reasonsFor(written)).toEqual(['command']));

test.each(
  cases(`
  /help/how-to-sign-out How to sign out | /docs/logout/overview.html Log out | /blog/why-we-log-out
  /help/signing-out Signing out | /articles/logout-best-practices Logout best practices
  /docs/delete-account.html Delete account | /help/delete-account Delete your account
  /wiki/Delete_key Delete key | /blog/2020/05/delete-old-files Delete old files
  /how-to-delete-a-branch | /articles/42 How to delete a branch | /sql/delete-statement.html DELETE
  /library/os.html#os.remove remove() | /library/imaplib.html logout() | /library/stdtypes.html clear
  /search?q=delete | /search?q=logout | /?sort=remove | /items?deleted=0 | /items?show_deleted=1
  /deleted-items Deleted items | /trash Trash | /archive/2020 Archive | /items/new Add | /items/add
  /items/5/edit Edit | /items Cancel | /runs/5 | /order/5 | /updates | /start | /dropdown | /catalogout
  /news/5 Council votes to remove the old bridge over the river | /products/5 Stain remover
  /file.pdf?token=0a1b2c3d4e5f6a7b | /report?id=5&sig=0a1b2c3d4e5f | /doku.php?id=howto:delete_a_page
  /login Log in | /checkout Checkout | /layout | /blogoffice | /es/casa-del-mar Casa del mar
  /p?id=5 Universidad del Sur | /x/5 アカウントを削除する方法 | /?mode=list | /x <i class="clear clearfix"></i>
  /forgotten Password reset | /ciudad-del-este | /?view=archive | /?mode=run_list
  <form action=/search><input name=q><button>Search</button></form>`),
)('%s is a page', (written) => expect(reasonsFor(written)).toEqual([undefined]));

test('a record stays a page when a link with another method shares its address', () => {
  const markup = '<a href=/items/5>Show</a><a href=/items/5 data-method=delete>Destroy</a>';
  expect(reasonsFor(markup)).toEqual([undefined, 'command']);
});

test('POST forms are held until asked for, and destructive ones even then', () => {
  const forms = `<form method=post action=/notes><input type=hidden name=csrf value=a><button>Save</button></form>
    <form method=post action=/notes/5><button name=go value=1>Delete</button></form>
    <form method=post action=/find><button>Find</button></form>`;
  expect(reasonsFor(forms)).toEqual(['post-form', 'command', 'post-form']);
  expect(reasonsFor(forms, { submitForms: 'all' })).toEqual([undefined, 'command', undefined]);
  expect(reasonsFor(forms, { allow: ['/notes/5'] })).toEqual(['post-form', undefined, 'post-form']);
});
